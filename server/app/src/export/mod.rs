//! Takes a trace elsewhere: as files, or as a command.

pub mod archive;
mod bug_report;
mod opt_command;

pub use bug_report::bug_report;
pub use opt_command::opt_command;
