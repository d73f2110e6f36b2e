//! A shared link's page: the viewer, framed by what is stored with the link.
//!
//! It compiles only when asked: for Run again, and for what an op became or what can run.

mod again;
mod changes;
mod comparison;
pub mod deletion;
mod facts;
pub mod notes;
mod page;
mod problems;
mod reader;
mod replay;
mod rewrites;
mod step;
pub mod store;
mod unopened;

pub use page::LinkPage;
pub use unopened::unopened;
