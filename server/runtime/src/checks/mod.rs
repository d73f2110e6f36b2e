//! What a program's checked twin calls as it runs. `docs/internals/checks.md` has the design.

mod access;
mod blocks;
mod calls;
pub mod hooks;
mod origins;
mod sites;
mod views;

pub use calls::{CHANNEL_BYTES, CHANNEL_START};
pub use origins::{POISON, UNWRITTEN};
pub use sites::{Checks, Place, Site, Sites};

pub(crate) use blocks::admit_argument;
pub(crate) use sites::install;
pub(crate) use views::inspect_result;
