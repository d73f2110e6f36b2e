//! What the page reads out of printed IR: colours, diffs, values and dataflow.
//!
//! Nothing here knows of a browser, so `cargo test` covers it, or of any dialect, so it serves
//! logs too. It works a line at a time wherever it can, so that a view pays only for what it shows.

mod alignment;
mod by_word;
mod colouring;
mod dataflow;
mod diff;
mod find;
mod graph_node;
mod lines;
mod mlir;
mod outline;
pub mod pipeline;
mod renumbering;
mod rows;
mod span;
mod statement;
mod syntax;
mod values;
mod words;

pub use colouring::colour;
pub use dataflow::{Dataflow, Function};
pub use diff::Diff;
pub use find::find;
pub use lines::{Lines, Rows};
pub use outline::Outline;
pub use rows::{Change, Row, Side};
pub use span::{Colour, Place, Span};
pub use syntax::Syntax;
pub use values::{Value, value_at};
