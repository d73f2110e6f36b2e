//! Two programs on the same inputs. Whatever comes as a pair has A first.

use crate::{
    Diagnostic, Input,
    agreement::{Agreement, Change},
    is_default,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Comparison {
    pub outcome: Outcome,
    /// Of the outputs and the printed text, if both ran.
    #[serde(default, skip_serializing_if = "is_default")]
    pub agreement: Option<Agreement>,
    /// What stopped each.
    pub failures: [Option<Diagnostic>; 2],
    /// The inputs, if the request gave none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inputs: Vec<Input>,
    /// Absent unless both ran, and neither was simulated.
    #[serde(default, skip_serializing_if = "is_default")]
    pub times: Option<[Timing; 2]>,
    /// Which is faster, in a sentence.
    #[serde(default, skip_serializing_if = "is_default")]
    pub speed: String,
    /// Among the steps that changed anything, the first pair whose texts differ.
    pub first_difference: Option<Change>,
    /// From a server: the id of A's trace. B's is the one that carries this.
    #[serde(default, skip_serializing_if = "is_default")]
    pub other_trace: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Agree,
    Differ,
    NotRun,
}

/// In nanoseconds. The two take turns, and each turn has a median call of its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Timing {
    /// Of the turns.
    pub median: u64,
    /// The fastest turn and the slowest. What lies between them is noise.
    pub low: u64,
    pub high: u64,
    pub turns: usize,
}
