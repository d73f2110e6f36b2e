//! Takes a trace elsewhere: as files, or as a command.

pub mod archive;
mod opt_command;

pub use opt_command::opt_command;
