//! What every page has: its address, its drafts, its header, and the search box.

mod address;
pub mod drafts;
mod events;
mod header;
pub mod history;
mod results;
mod search;
pub mod sections;

pub use address::Address;
pub use events::{is_command, is_within};
pub use header::{Header, SiteLinks, set_title};
