//! What a person has chosen on a page, and what each action makes of it.
//!
//! Nothing here knows of a browser, a signal or a server, so `cargo test` covers it.

pub mod drafts;
pub mod inputs;
pub mod link;
pub mod packing;
pub mod playground;
pub mod trace;
pub mod units;
pub mod visit;
