//! The `*-opt` programs that a server offers besides its own MLIR.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Toolchain {
    /// What a request calls it.
    pub name: String,
    /// What the program says of itself.
    pub version: String,
    /// When it or one of its libraries was last written, in milliseconds since 1970. That tells
    /// two builds of one version apart.
    #[serde(default)]
    pub modified: u64,
}

impl Toolchain {
    /// The MLIR inside Lowerdeck.
    pub const BUILTIN: &str = "builtin";
    /// The one that reads StableHLO and torch, unless a request names another.
    pub const FOR_FRAMEWORKS: &str = "iree";
    /// In a pipeline, the passes before this run in the toolchain, and the rest in Lowerdeck.
    pub const HAND_OVER: &str = "hand-over";
}

/// `GET /api/v1/toolchains`
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ToolchainList {
    /// The built-in one, and then the others by name.
    pub toolchains: Vec<Toolchain>,
}
