//! Runs each request in a sandboxed process of its own.
//!
//! The server holds a [`Pool`], which gives each request a turn on a machine: this one, or a worker
//! that it reaches through [`nats`]. A machine starts the zygote, a single-threaded process with
//! MLIR set up and warm, which forks the job processes. `Job` goes in and `Event` comes out.

mod backtrace;
mod checking;
mod client;
mod code;
mod compilation;
mod ending;
mod error;
mod found;
pub mod gpu;
mod host;
mod inquiries;
mod invoking;
mod job;
mod limits;
mod losses;
mod machine;
mod mca;
pub mod nats;
mod options;
mod order;
mod pdll;
mod pool;
mod process;
mod protocol;
mod rota;
mod sandbox;
mod screening;
mod socket;
mod stages;
mod subject;
mod supervisor;
mod symbols;
mod ticket;
pub mod tool;
mod tool_orders;
mod toolchains;
mod turn;
mod zygote;

pub use client::Client;
pub use error::PoolError;
pub use found::Found;
pub use limits::Limits;
pub use options::PoolOptions;
pub use pool::Pool;
pub use protocol::Message;
pub use ticket::Ticket;
pub use toolchains::Toolchains;
pub use zygote::{ZYGOTE_COMMAND, zygote_main};
