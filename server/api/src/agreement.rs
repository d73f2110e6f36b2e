//! How two runs agree, and how two traces differ. `docs/reference/comparing.md` has the rules.
//!
//! Whatever comes as a pair has A, the reference, first.

use crate::{Element, StepIndex, is_default};
use serde::{Deserialize, Serialize};

/// An element of B may be `atol + rtol * |A|` from that of A. Each defaults by the element type.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub rtol: Option<f64>,
    pub atol: Option<f64>,
}

impl Tolerance {
    pub fn new(rtol: Option<f64>, atol: Option<f64>) -> Result<Self, String> {
        for (name, given) in [("rtol", rtol), ("atol", atol)] {
            if let Some(given) = given.filter(|it| !(0.0..f64::INFINITY).contains(it)) {
                return Err(format!("`{name}` is {given}, and must be a finite number from 0 up"));
            }
        }
        Ok(Self { rtol, atol })
    }
}

/// Of several, the last in this order stands for them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "AgreementVerdict"))]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Same,
    /// Not the same, and all within the tolerance.
    Close,
    /// Some elements are no longer to be had, and the others are within the tolerance.
    Unknown,
    Different,
    /// The two were not asked the same question.
    OtherInputs,
}

impl Verdict {
    pub fn agrees(self) -> bool {
        self <= Self::Close
    }
}

/// `GET /api/v1/traces/{id}/agreement`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Agreement {
    pub verdict: Verdict,
    /// The verdict as a sentence.
    pub summary: String,
    /// What is the same in both has none.
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "AgreementFinding"))]
pub struct Finding {
    pub subject: Subject,
    /// Which input, output or argument, from 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub index: Option<usize>,
    pub verdict: Verdict,
    /// All of it in a sentence or two.
    pub text: String,
    /// What each has, where that is not a matter of elements: a type, a count, a line of text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unlike: Option<[String; 2]>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tally: Option<Tally>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    /// Which function was called, and whether it returned.
    Call,
    Input,
    Output,
    /// A memref, as the call left it.
    Argument,
    Stdout,
    Stderr,
}

/// Of a tensor's elements, or of the numbers in a printed text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Tally {
    pub count: u64,
    /// How many were compared, from the first on.
    pub seen: u64,
    /// How many of those are not the same.
    pub unequal: u64,
    /// How many of those are past the tolerance.
    pub differing: u64,
    /// The tolerance that was applied.
    pub rtol: f64,
    pub atol: f64,
    /// The first that is past the tolerance.
    #[serde(default, skip_serializing_if = "is_default")]
    pub first: Option<Spot>,
    /// The next few that are.
    #[serde(default, skip_serializing_if = "is_default")]
    pub next: Vec<Spot>,
    /// The one that is furthest off, as a share of its tolerance.
    #[serde(default, skip_serializing_if = "is_default")]
    pub worst: Option<Spot>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Spot {
    /// An element's index on each axis, or a printed number's line and column from 1.
    pub index: Vec<u64>,
    /// As a person would type them.
    pub values: [String; 2],
    /// How far apart they are. Infinite for two strings, and where only one is finite.
    pub gap: Element,
}

/// `GET /api/v1/traces/{id}/changes`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Changes {
    /// All but the times, which always differ, and the runs' results.
    pub changes: Vec<Change>,
    /// Present if both ran.
    #[serde(default, skip_serializing_if = "is_default")]
    pub agreement: Option<Agreement>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Change {
    pub kind: ChangeKind,
    pub text: String,
    /// The step in each trace that has it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub steps: [Option<StepIndex>; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    pub parting: Option<Parting>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Status,
    Diagnostics,
    /// Only one of them ran.
    Run,
    Step,
}

/// The first line that two texts do not share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Parting {
    /// From 1.
    pub line: usize,
    /// Cut short if they are long.
    pub lines: [String; 2],
}
