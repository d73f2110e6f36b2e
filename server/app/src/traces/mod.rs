//! The traces that this server has made, and those of the others on its NATS.

mod peers;
mod record;
mod store;

pub use peers::Peers;
pub use record::Record;
pub use store::{Draft, TraceStore};
