//! The codebase browser: records, files, the ODS playground, and the cards on IR.
//!
//! Its pages replace each other in place. `docs/reference/browser.md` lists their addresses.

mod cards;
mod file;
mod glue;
mod index_summary;
mod lighting;
mod lists;
mod navigation;
mod ods;
mod page;
mod record;

pub use cards::explain_ir;
pub use page::BrowserPage;
