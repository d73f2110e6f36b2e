//! Which pass changed the answer.

use crate::{Diagnostic, Input, StepIndex, agreement::Agreement, is_default};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Bisection {
    /// All of it in a sentence or two.
    pub summary: String,
    /// The first pass after which the answer is another.
    pub changed_by: Option<Suspect>,
    /// The first before that one which moves the answer, and by no more than rounding.
    pub rounded_by: Option<Suspect>,
    /// Of the answers before and after `changed_by`, or else `rounded_by`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub agreement: Option<Agreement>,
    /// What stops the run after `changed_by`, if it gives no answer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub failure: Option<Diagnostic>,
    /// What that pass did, as a unified diff.
    #[serde(default, skip_serializing_if = "is_default")]
    pub diff: String,
    /// The inputs that show it, if the request gave none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inputs: Vec<Input>,
    /// How many sets of inputs were tried.
    pub tried: usize,
    /// The steps whose IR `plain` could not finish.
    #[serde(default, skip_serializing_if = "is_default")]
    pub skipped: Vec<Suspect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Suspect {
    pub step: StepIndex,
    pub name: String,
}
