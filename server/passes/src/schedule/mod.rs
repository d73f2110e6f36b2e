//! What the schedules for a CPU and for a GPU have in common: which ops get one, what is fused
//! first, and the script in which the sizes are written down.

mod copies;
pub mod fuse;
pub mod named;
pub mod naming;
pub mod script;
mod size;
mod worth;

pub use size::Size;
pub use worth::may_be_worth;
