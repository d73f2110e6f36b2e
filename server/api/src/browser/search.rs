//! Search, names for completion, and the state of the index.

use super::Kind;
use serde::{Deserialize, Serialize};

/// `GET /api/v1/search?q=...&limit=50&kind=op`
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SearchResults {
    /// Best first.
    pub results: Vec<SearchResult>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SearchResult {
    pub name: String,
    pub kind: Kind,
    /// Empty, and line 0, for a pass that has no TableGen.
    pub file: String,
    pub line: u32,
    pub page: String,
    pub summary: String,
    /// The other name that matched, if one did: `Tensor_EmptyOp` for `tensor.empty`.
    pub matched: Option<String>,
}

/// `GET /api/v1/names`: each name with its summary, in alphabetical order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Names {
    pub ops: Vec<(String, String)>,
    pub passes: Vec<(String, String)>,
}

/// `GET /api/v1/index`, which never waits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct IndexStatus {
    /// Lookups are answered.
    pub ready: bool,
    /// The first index, or a newer one, is being built.
    pub building: bool,
    /// Why there is no index.
    pub error: Option<String>,
    pub files: u32,
    pub records: u32,
    pub ops: u32,
    pub problems: Vec<IndexProblem>,
}

/// A file that could not be read. The rest is served.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct IndexProblem {
    pub file: String,
    pub line: Option<u32>,
    pub message: String,
}
