//! The processes behind the codebase browser. `docs/reference/browser.md` is its manual.

mod builder;
mod error;
mod keeper;
mod playground;
mod reader;
mod service;

pub use builder::{BUILDER_COMMAND, builder_main};
pub use error::BrowserError;
pub use keeper::Keeper;
pub use reader::{READER_COMMAND, reader_main};
pub use service::Browser;
