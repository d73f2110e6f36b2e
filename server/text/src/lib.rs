//! Reads what people write and paste, with no MLIR. All of it is safe in any process.

#![forbid(unsafe_code)]

pub mod frameworks;
pub mod log;
mod names;
pub mod pipeline;
pub mod prose;
pub mod source;
pub mod tool;
pub mod upgrade;
pub mod weights;
pub mod words;

pub use names::{has, matches};
