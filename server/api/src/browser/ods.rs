//! The ODS playground.

use super::{Line, Pair};
use crate::Severity;
use serde::{Deserialize, Serialize};

/// `POST /api/v1/ods`
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct OdsRequest {
    pub source: String,
}

impl OdsRequest {
    /// The `file` of a mark in `source`.
    pub const FILE: &str = "input.td";
    pub const MAX_BYTES: usize = 256 << 10;
}

/// HTTP 200 also for a text with errors.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct OdsResult {
    pub diagnostics: Vec<OdsDiagnostic>,
    /// For each kind of record that the text itself defines, ops first.
    pub outputs: Vec<OdsOutput>,
    /// A generated mark's `file` is an output's `file`.
    pub pairs: Vec<Pair>,
    /// The pages that the outputs' spans lead to.
    pub targets: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct OdsDiagnostic {
    pub severity: Severity,
    pub message: String,
    /// In the submitted text. An error in an included file stands at its `include`.
    pub line: Option<u32>,
    pub column: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum OdsPart {
    #[default]
    Declarations,
    Definitions,
    Documentation,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct OdsOutput {
    /// `Ops.h.inc`, `Types.cpp.inc`, `Ops.md`
    pub file: String,
    /// `Ops`, `Types`, `Attributes`, `Enums`, `Interfaces`, `Passes`, `Dialect` and so on.
    pub subject: String,
    pub part: OdsPart,
    /// The flag of `mlir-tblgen` that made it: `-gen-op-decls`.
    pub generator: String,
    pub lines: Vec<Line>,
    /// Documentation, rendered and sanitized.
    pub html: Option<String>,
}
