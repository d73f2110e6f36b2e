//! Pipelines as people write them, and the stages that run them.

mod catalog;
mod command;
mod explanations;
mod mode;
mod registry;
mod stage;
mod successors;
mod syntax;

pub use catalog::{describe_options, list, pass_summaries};
pub use command::{Reading, read_passes, read_request, run_line};
pub use explanations::explanations;
pub use mode::Mode;
pub use registry::{load as load_registry, names, summary};
pub use stage::{Stage, nearest, resolve, takes_its_options};
pub use syntax::{Entry, parse};
