//! Reads what people write and paste, with no MLIR. All of it is safe in any process.

#![forbid(unsafe_code)]

pub mod backtrace;
pub mod frameworks;
pub mod generic;
pub mod lit;
pub mod log;
mod names;
mod pasted;
pub mod pipeline;
pub mod prose;
pub mod source;
mod tokens;
pub mod tool;
pub mod upgrade;
pub mod weights;
pub mod words;

pub use names::{has, matches};
