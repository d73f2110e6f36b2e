//! The commands that answer a compiler engineer's questions.

mod bisect;
mod compare;
mod flags;
mod reduce;
mod test;

pub use bisect::BisectCommand;
pub use compare::CompareCommand;
pub use reduce::ReduceCommand;
pub use test::TestCommand;
