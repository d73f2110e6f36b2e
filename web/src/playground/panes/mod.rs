//! The parts of the playground, each a view of the model.

mod cautions;
mod export;
mod fix;
mod gpu;
mod inputs;
mod log_bar;
mod notice;
mod options;
mod passes;
mod pipeline;
mod plot;
mod problems;
mod rewrites;
pub mod run;
mod share;
mod source;
mod speed;
pub mod step;
mod studies;
mod sweep;
mod switch;
mod tensor;
mod toolbar;

pub use cautions::Cautions;
pub use log_bar::LogBar;
pub use notice::Notice;
pub use passes::PassList;
pub use rewrites::RewritesPane;
pub use run::RunPane;
pub use source::SourcePane;
pub use step::{StepPane, focus_find};
pub use switch::Switch;
pub use toolbar::Toolbar;

use super::model::{Compiled, Playground};
use crate::client::escaped;
use lowerdeck_api::StepIndex;

fn pass_page(name: &str) -> String {
    format!("passes/{}", escaped(name))
}

/// The page of the pass that made a step. A log may have passes that this server lacks.
fn pass_link(page: Playground, compiled: &Compiled, index: StepIndex) -> Option<String> {
    let step = &compiled.trace.steps[index];
    let is_pass = match compiled.is_log() {
        true => page.registry.passes().iter().any(|pass| pass.name == step.name),
        false => step.pass_index.is_some() && !step.name.contains(','),
    };
    is_pass.then(|| pass_page(&step.name))
}
