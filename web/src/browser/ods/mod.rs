//! The ODS playground: TableGen on the left, and what `mlir-tblgen` makes of it on the right.

mod choice;
mod generation;
mod output;
mod page;
mod text;

pub use page::page;
