//! Runs each request in a sandboxed process of its own.
//!
//! The server holds a [`Pool`], which gives each request a turn on a machine: this one, or a worker
//! that it reaches through [`nats`]. A machine starts the zygote, a single-threaded process with
//! MLIR set up and warm, which forks the job processes. `Job` goes in and `Event` comes out.

mod checking;
mod code;
mod compilation;
mod ending;
mod found;
pub mod gpu;
mod inquiries;
mod job;
mod limits;
mod machine;
pub mod nats;
mod pdll;
mod pool;
mod process;
mod protocol;
mod sandbox;
mod screening;
mod socket;
mod supervisor;
mod ticket;
pub mod tool;
mod turn;
mod zygote;

pub use found::Found;
pub use limits::Limits;
pub use pool::{Pool, PoolError, PoolOptions};
pub use protocol::Message;
pub use ticket::Ticket;
pub use zygote::{ZYGOTE_COMMAND, zygote_main};
