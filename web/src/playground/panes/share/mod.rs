//! Freezes what is on screen as a link, and offers notes and Markdown for it.

mod freeze;
mod panel;

pub use panel::Share;
