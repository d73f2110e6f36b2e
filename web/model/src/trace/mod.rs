//! A trace, and how a person is looking at it: the model of the viewer.

mod compiled;
mod listing;
mod spot;
pub mod steps;
pub mod trail;
mod viewing;

pub use compiled::{Compiled, Standing};
pub use listing::{Base, Listing};
pub use spot::Spot;
pub use viewing::{Look, Toggle, View, Viewing};
