//! Ops on whole tensors, spelled in `linalg` and `tensor`, for the passes that lower a framework's.
//!
//! Every tensor here has a rank. A size that is not known is a value, and the same value wherever it
//! is the same size, so that most shapes are seen to agree with no check when the program runs.

#![forbid(unsafe_code)]

mod lists;
mod maps;
mod products;
mod reductions;
mod reshapes;
mod sizes;
mod slices;
mod unbufferized;
mod windows;

pub use lists::*;
pub use lowerdeck_passes::counts::{Count, Counting};
pub use maps::*;
pub use products::*;
pub use reductions::*;
pub use reshapes::*;
pub use sizes::*;
pub use slices::*;
pub use unbufferized::PASS;
pub use windows::*;
