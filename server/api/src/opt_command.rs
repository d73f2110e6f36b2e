//! A trace, as a command for `mlir-opt`.

use crate::{PrintOptions, is_default};
use serde::{Deserialize, Serialize};

/// `GET /api/v1/traces/{id}/command`
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct OptCommand {
    /// For a POSIX shell. It reads `input.mlir`.
    pub text: String,
    /// Why it would not give these steps as it stands.
    pub caveats: Vec<String>,
    pub flags: OptFlags,
}

/// The fields of a request that `mlir-opt` has flags for, as they were in effect: set in the
/// request itself, or by a flag in its `pipeline`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct OptFlags {
    #[serde(skip_serializing_if = "is_default")]
    pub allow_unregistered: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub print: PrintOptions,
    #[serde(skip_serializing_if = "is_default")]
    pub part: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub split_marker: Option<String>,
    /// These two are of the tools that a command pipes on into.
    #[serde(skip_serializing_if = "is_default")]
    pub opt_level: Option<u8>,
    #[serde(skip_serializing_if = "is_default")]
    pub llvm_passes: Option<String>,
}
