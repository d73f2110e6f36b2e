//! The model, from outside.

mod links;
mod samples;
mod sessions;
mod tab;
mod updates;
mod viewing;
mod walks;
