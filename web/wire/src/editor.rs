//! What `static/editor` shows over a text. A row is a line on screen, from 0. Offsets in it are in
//! UTF-16 units.

use lowerdeck_api::{DerivedAttribute, Severity};
use serde::Serialize;

/// A row that is lit, or a part of one.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Lit {
    pub row: usize,
    pub class: &'static str,
    pub part: Option<[usize; 2]>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LinePaint {
    /// Of the whole line.
    pub class: &'static str,
    pub tints: Vec<Tint>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Tint {
    pub from: usize,
    pub to: usize,
    pub class: &'static str,
}

/// A row's share of a run's time, from 0 to 1.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Heat {
    pub row: usize,
    pub share: f64,
}

/// A diagnostic at a word. Its line and its column count from 1, the column in characters.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Underline {
    pub severity: Severity,
    pub message: String,
    pub line: usize,
    pub column: usize,
}

/// What a hover on an op shows.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct DerivedRow {
    pub row: usize,
    pub op: String,
    pub attributes: Vec<DerivedAttribute>,
}

/// A note, under a row.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct NoteRow {
    pub row: usize,
    /// The number of the line that it is about.
    pub line: usize,
    pub text: String,
}

/// Rows that stand folded, from the first to the last.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct FoldedRows {
    pub first: usize,
    pub last: usize,
    pub label: String,
}
