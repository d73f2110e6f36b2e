//! Writes valid MLIR programs from a seed, works out what each must give, and holds a server to it.
//!
//! An op is written together with its meaning, so a program is its own evaluator. Where MLIR leaves
//! a result open, the meaning is `None`, and the generator takes that step back.

mod array;
mod families;
mod generate;
mod machine;
mod number;
mod program;
mod server;
mod shrink;
mod trial;
mod types;
mod writer;

pub use generate::{NETWORKS, generate};
pub use program::Program;
pub use server::Server;
pub use shrink::shrink;
pub use trial::{Failure, Fault, WAYS, Way};
