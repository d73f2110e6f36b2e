//! Where the time of two traces went. Whatever comes as a pair has A first.

use crate::is_default;
use serde::{Deserialize, Serialize};

/// `GET /api/v1/traces/{id}/times?with=ID`
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Times {
    /// Each pass of either trace, once.
    pub passes: Vec<PassTimes>,
    pub total_micros: [u64; 2],
    /// B's median call over A's, if both were timed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub run_ratio: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PassTimes {
    pub name: String,
    /// Of all its steps. `null` for a trace that lacks it.
    pub micros: [Option<u64>; 2],
}
