//! The types that cross between the page's Rust and its TypeScript, as JSON.
//!
//! `static/wire/types.ts` is made from them, and a test fails when it is out of date.

mod chart;
mod code_view;
mod crossing;
mod editor;
mod graph;
mod history;
#[cfg(test)]
mod typescript;

pub use chart::{ChartAxis, ChartSpec, Marks, Series};
pub use code_view::{Deed, Structure};
pub use crossing::{Crossing, json};
pub use editor::{DerivedRow, FoldedRows, Heat, LinePaint, Lit, NoteRow, Tint, Underline};
pub use graph::{GraphEdge, GraphNode, GraphSpec};
pub use history::Move;
