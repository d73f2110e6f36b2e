//! The examples of IR in descriptions, made fit to compile.

mod complaint;
mod program;

pub use complaint::Complaint;
pub use program::Program;
