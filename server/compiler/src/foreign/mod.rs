//! The part of a request that another `*-opt` program does.
//!
//! A job starts no program. So an [`Errand`] says what the tool is to do, the worker runs it, and
//! the job gets a [`Visit`]: it shows the tool's steps, and takes the module over as text.

mod errand;
mod lineage;
mod steps;
mod takeover;
mod types;
mod visit;

pub use errand::{Errand, own_part, source_for_tool, split, toolchain_of};
pub use lineage::edges;
pub use steps::show;
pub use takeover::{check_readiness, take_over};
pub use types::UNSIGNED;
pub use visit::{Printed, ToolPass, Visit};
