//! The codebase browser's data. `docs/reference/browser.md` is its manual.
//!
//! [`Trees`] lists the files. A [`Shard`] holds what was read from some of them: records, through
//! TableGen, and declarations, through tree-sitter. An [`Index`] joins shards for lookups.
//!
//! TableGen exits or crashes on bad input, so [`Reading::run`] belongs in a confined process of its
//! own. Everything else is safe anywhere.

#![forbid(unsafe_code)]

mod cards;
mod colours;
mod cpp;
mod draft;
pub mod examples;
mod files;
mod index;
mod lines;
pub mod markdown;
mod ods;
mod pages;
mod pairing;
mod records;
mod rewriters;
mod search;
mod shard;
mod tablegen;
mod text;
mod trees;
mod uses;

pub use draft::Draft;
pub use index::Index;
pub use ods::Generation;
pub use shard::{Shard, ShardError, Unread};
pub use tablegen::{Entry, Message, MessageKind, Reading, messages};
pub use trees::Trees;
