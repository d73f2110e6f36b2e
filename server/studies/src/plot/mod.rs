//! A function of one input over a range, and how far it is from a wider reference.

mod accuracy;
mod curve;
mod format;
mod reference;
mod samples;

pub use curve::{default_range, plot};
