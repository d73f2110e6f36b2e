//! Runs a lit test, and writes one.

mod inside;
mod making;
mod programs;
mod session;
mod words;

pub use making::make_test;
pub use session::test;
