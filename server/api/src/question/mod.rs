//! A compiler engineer's questions, each of which takes many requests. `docs/reference/debugging.md` has them.

mod bisection;
mod comparison;
mod lit;
mod reduction;

pub use bisection::{Bisection, Suspect};
pub use comparison::{Comparison, Outcome, Timing};
pub use lit::{Command, Looked, MadeTest, Mark, TestReport, TestVerdict};
pub use reduction::Reduction;

use crate::{Request, StepIndex, is_default};
use serde::{Deserialize, Serialize};

/// What is asked about: a `request`, or the id of its `trace`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Question {
    #[serde(skip_serializing_if = "is_default")]
    pub request: Option<Request>,
    /// A link's id will do too.
    #[serde(skip_serializing_if = "is_default")]
    pub trace: Option<String>,
    /// For `compare`: B. It takes the inputs of A.
    #[serde(skip_serializing_if = "is_default")]
    pub other: Option<Request>,
    #[serde(skip_serializing_if = "is_default")]
    pub rtol: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub atol: Option<f64>,
    /// For `bisect`: try the other steps only if the last has another answer.
    #[serde(skip_serializing_if = "is_default")]
    pub if_changed: bool,
    /// For `make-test`: the step to check.
    #[serde(skip_serializing_if = "is_default")]
    pub step: Option<StepIndex>,
}

/// An answer, with the trace that carries it. A link to that trace shows the answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "Answered{T}"))]
pub struct Answered<T> {
    #[serde(flatten)]
    pub answer: T,
    pub trace: String,
}

/// What a trace carries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "QuestionAnswer"))]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Bisect(Box<Bisection>),
    Compare(Box<Comparison>),
    Reduce(Box<Reduction>),
    Test(Box<TestReport>),
}

/// How far the work is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Headway {
    pub done: usize,
    /// It may change as the work goes on.
    pub planned: usize,
    pub doing: String,
}

/// A line of a question's stream. Either of the last two ends it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "Line{T}"))]
#[serde(rename_all = "lowercase")]
pub enum Line<T> {
    Headway(Headway),
    Done(Answered<T>),
    Error(String),
}
