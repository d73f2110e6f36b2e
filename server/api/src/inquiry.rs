//! Answers to questions about a stored trace.

use crate::{StepIndex, is_default};
use serde::{Deserialize, Serialize};

/// `GET /api/v1/traces/{id}/steps/{n}/provenance?line=L`
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Provenance {
    /// One entry for each step of the trace: what the op came from in the earlier steps, the op
    /// itself, and what it became in the later ones.
    pub steps: Vec<RelatedLines>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RelatedLines {
    pub step: StepIndex,
    /// From 1, in rising order. Empty before the op's ancestors appear and after it is gone.
    pub lines: Vec<usize>,
    /// The names of the ops or instructions on those lines, each once.
    #[serde(default)]
    pub ops: Vec<String>,
}

/// `GET /api/v1/traces/{id}/steps/{n}/candidates`
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Candidates {
    /// The passes that change this step's IR. Those that `auto` would choose come first.
    pub candidates: Vec<Candidate>,
    /// False if time ran out before every pass was tried.
    pub complete: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Candidate {
    pub name: String,
    /// As an entry of a pipeline: `func.func(tosa-to-linalg)`.
    pub pass: String,
    pub summary: String,
    /// The trace's passes up to this step, and then this one. Compiled, it gives the whole result.
    pub pipeline: String,
    /// `auto` would run it here.
    pub recommended: bool,
    /// How many ops there are after it.
    pub ops: usize,
    /// The ops that it removes altogether, and those that it brings in.
    pub removes: Vec<String>,
    pub introduces: Vec<String>,
    /// The start of a unified diff.
    pub preview: String,
}

/// `GET /api/v1/traces/{id}/find?text=T`
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Occurrences {
    /// One entry for each step of the trace.
    pub steps: Vec<Occurrence>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Occurrence {
    pub step: StepIndex,
    pub count: usize,
    /// The first line that has it, from 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub line: Option<usize>,
}

/// `GET /api/v1/passes`
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PassList {
    /// Every name that a pipeline may hold, in alphabetical order.
    pub passes: Vec<PassInfo>,
    /// The steps that no pass makes, such as `parse`. Each has only a name and an explanation.
    #[serde(default)]
    pub other_steps: Vec<PassInfo>,
}

impl PassList {
    /// Two sentences on the step of this name, if it has them.
    pub fn explanation(&self, step: &str) -> Option<&str> {
        let info = self.passes.iter().chain(&self.other_steps).find(|info| info.name == step)?;
        Some(info.explanation.as_str()).filter(|text| !text.is_empty())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PassInfo {
    pub name: String,
    pub summary: String,
    /// What it does and why it comes where it does, for our passes and those that `auto` uses.
    /// Code stands in backticks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub explanation: String,
    /// The op to nest it under, if it cannot run on a module: `func.func`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub anchor: Option<String>,
    /// A named pipeline of several passes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_pipeline: bool,
    /// One of Lowerdeck's own, which `mlir-opt` does not have.
    #[serde(default, skip_serializing_if = "is_default")]
    pub own: bool,
    pub options: Vec<PassOption>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PassOption {
    pub name: String,
    /// What it takes, such as `int` or `string`; `bool` for a switch.
    pub kind: String,
    pub description: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: String,
    /// The names to choose from, if it takes one of a few.
    #[serde(default, skip_serializing_if = "is_default")]
    pub choices: Vec<String>,
}

/// `GET /api/v1/traces/{id}/steps/{n}/folds`
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Folds {
    pub folds: Vec<Fold>,
}

/// Lines of a template's step that a reader can pass over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Fold {
    /// From 1.
    pub first: usize,
    pub last: usize,
    /// What they are for.
    pub label: String,
}
