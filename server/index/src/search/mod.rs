//! One search over records, C++ and files.

mod results;
mod score;
mod table;

pub use table::Search;
