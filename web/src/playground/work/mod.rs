//! What the state sets going: the compile, the run, the studies, and the browser's history.

mod announcement;
pub mod asking;
pub mod comparison;
mod compilation;
mod execution;
mod history;
pub mod log;
mod opening;
mod passes;
mod playground;
pub mod study;
pub mod tuning;

pub use compilation::Phase;
pub use execution::Outcome;
pub use playground::Playground;
