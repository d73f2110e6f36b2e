//! The playground's model. An [`Action`] makes one [`State`] into the next, and the [`Session`]
//! keeps that in the address and among the drafts.

mod action;
pub mod address;
mod call;
mod catalog;
pub mod draft;
pub mod fields;
pub mod fork;
pub mod passes;
mod program;
pub mod rewrites;
mod session;
pub mod source;
mod state;
mod study;
mod update;

pub use action::{Action, Then};
pub use call::Call;
pub use catalog::{Catalog, EXAMPLES, Origin};
pub use program::Program;
pub use session::{Browser, Session};
pub use state::{Log, Panes, State};
pub use study::Study;
