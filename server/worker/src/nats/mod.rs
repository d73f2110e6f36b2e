//! Workers on other machines, and servers side by side. `docs/reference/workers.md` is the manual.
//!
//! A server puts an offer in a JetStream work queue. A worker with room takes it, and opens a line
//! to that server, on which `Job`s go one way and `Event`s the other. When a line is lost, the
//! server makes a new offer. So NATS holds nothing that would be missed after it restarts.

mod connection;
mod error;
mod fleet;
mod line;
mod login;
mod peers;
mod queue;
mod roster;
mod waiting;
mod worker;

pub use connection::Nats;
pub use error::NatsError;
pub(crate) use fleet::{Fleet, Lease};
pub use login::Login;
pub use peers::Question;
pub use worker::Worker;
