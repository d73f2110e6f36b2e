//! Keeps shared links, in SQLite or PostgreSQL.
//!
//! A link is JSON from the moment that it is frozen. It is never read back into the API's types,
//! so no change to them can alter or break it.

#![forbid(unsafe_code)]

mod answer;
mod archive;
mod database;
mod error;
mod frozen;
mod pieces;
mod postgres_url;
mod salvage;
mod store;
mod text;

pub use archive::{Exported, Imported};
pub use database::Database;
pub use error::{ArchiveFault, Error};
pub use frozen::{Frozen, LinkId, Texts};
pub use store::LinkStore;
pub use text::Text;
