//! What runs a pass. [`Builtin`] is the MLIR inside this binary.

mod builtin;
mod catalog;
mod explanations;
mod nesting;
mod registry;
mod stage;

pub use builtin::{Builtin, initialize};
pub use catalog::{describe_options, list, pass_summaries};
pub use explanations::explanations;
pub use nesting::{nearest, resolve};
pub use registry::{is_own, names, summary};
pub use stage::{Stage, Toolchain};
