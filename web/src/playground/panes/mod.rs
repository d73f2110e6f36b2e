//! The parts of the playground, each a view of the model.

mod cautions;
mod comparison;
mod enlarging;
mod fix;
mod gpu;
mod inputs;
mod log_bar;
mod notice;
mod options;
mod pipeline;
mod plot;
mod problems;
mod profile;
mod questions;
mod rewrites;
mod run;
mod share;
mod source;
mod speed;
mod step;
mod studies;
mod sweep;
mod toolbar;
mod toolchain;
mod tune;

pub use cautions::Cautions;
pub use log_bar::LogBar;
pub use notice::Notice;
pub use rewrites::RewritesPane;
pub use run::RunPane;
pub use source::SourcePane;
pub use step::{Step, Steps};
pub use toolbar::Toolbar;
