//! Turns each scheduled op on buffers into loops over vectors, by the sizes that it carries.

mod body;
mod lanes;
mod map;
mod multiply;
mod nest;
mod pass;
mod reduce;

pub use pass::PASS;
