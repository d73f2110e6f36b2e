//! Transform scripts: the one that `auto` writes, and their sizes.

use crate::is_default;
use serde::{Deserialize, Serialize};

/// With `script` as its transform rewrites and this `pipeline`, the request compiles as it did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Schedule {
    pub script: String,
    pub pipeline: String,
}

/// A number in a script that a pipeline can set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ScriptSize {
    pub name: String,
    pub value: i64,
    /// Those of a `transform.tune.knob`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub options: Vec<i64>,
}
