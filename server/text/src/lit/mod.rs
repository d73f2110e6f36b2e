//! LLVM's lit tests: their commands, what their tools say of them, and how to write one.

mod checks;
mod expected;
mod features;
mod invocation;
mod marks;
mod script;
mod shell;

pub use checks::checks_for;
pub use expected::{Expectation, expectations};
pub use invocation::{Invocation, Invoked, Program};
pub use marks::{of_file_check, of_verifier};
pub use script::{FILE_NAME, RunLine, Script};
pub use shell::{Chain, Sink, Stage, parse};
