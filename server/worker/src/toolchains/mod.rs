//! The `*-opt` programs that a machine offers, each run confined like a job.

mod offered;
mod opened;
mod visit;

pub use offered::{Toolchains, missing};
pub(crate) use visit::visit;
