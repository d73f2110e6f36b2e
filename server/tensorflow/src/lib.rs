//! The `tf` and `tfg` dialects, kernel templates, GraphDefs, and the passes that lower them.

mod derived;
mod dialects;
pub mod graph;
pub mod kernels;
mod outputs;
pub mod own_files;
pub mod passes;
mod tfg;
pub mod types;

pub use derived::derived_attributes;
pub use dialects::add_dialects;
pub use tfg::{INPUT_NAMES, OUTPUT_NAMES};
