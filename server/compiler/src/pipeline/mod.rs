//! Pipelines as people write them, and the stages that run them.

mod command;
mod registry;
mod stage;
mod syntax;

pub use command::{Reading, read_request};
pub use registry::{load as load_registry, summary};
pub use stage::{Stage, resolve};
pub use syntax::{Entry, parse};
