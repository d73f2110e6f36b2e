//! The page of the built-in kernels: a table of ops by types, which leads to the playground.

mod page;
mod rows;
mod table;

pub use page::KernelsPage;
