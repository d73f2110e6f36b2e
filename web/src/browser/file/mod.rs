//! The page of a folder or a file, with the tree on its left and perhaps a second file beside it.

mod anchor;
mod breadcrumbs;
mod folder;
mod opening;
mod outline;
mod page;
mod pairing;
mod pane;
mod tree;
mod uses;

pub use page::page;
