//! Pipelines, in every spelling that people have them in.

mod command;
mod mode;
mod rewrites;
mod successors;
mod syntax;

pub use command::{Reading, TAKE_A_VALUE, run_line};
pub use mode::Mode;
pub use rewrites::due_rewrites;
pub use successors::{SUCCESSORS, successor};
pub use syntax::{Entry, MODULE, bad_pipeline, parse};
