//! A failure, made small.

use super::bisection::Bisection;
use crate::{Diagnostic, Request, is_default};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Reduction {
    /// All of it in a sentence or two.
    pub summary: String,
    /// The smallest source that was found, with the fewest passes. That source also fails under the
    /// pipeline as it was given.
    pub request: Request,
    /// Before and after.
    pub lines: [usize; 2],
    pub passes: [usize; 2],
    /// How it fails: with an error, or else with another answer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub failure: Option<Diagnostic>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub bisection: Option<Bisection>,
    /// How many programs were tried.
    pub tries: usize,
    /// False if time ran out while it still grew smaller.
    pub complete: bool,
    /// A bug report in Markdown.
    pub report: String,
}
