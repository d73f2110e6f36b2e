//! The playground: a source on the left, and the viewer on its trace on the right.
//!
//! Its state and its actions are in `lowerdeck_model`. `work` follows that state with requests to
//! the server, and `panes` draws it.

mod file_drop;
mod fork;
mod page;
mod panes;
mod work;

pub use fork::ForkPage;
pub use page::PlaygroundPage;
