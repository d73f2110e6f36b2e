//! A link's model: where its reader is in it, and how it is quoted.

pub mod inputs;
mod place;
pub mod quote;

pub use place::Place;
