//! The parts of the playground, each a view of the model.

mod inputs;
mod notice;
mod options;
mod passes;
mod pipeline;
mod plot;
mod problems;
mod run;
mod source;
mod speed;
mod step;
mod studies;
mod sweep;
mod tensor;
mod toolbar;

pub use notice::Notice;
pub use passes::PassList;
pub use run::RunPane;
pub use source::SourcePane;
pub use step::StepPane;
pub use toolbar::Toolbar;
