//! What the assistant offers.

use lowerdeck_api::{Fix, Position};
use serde::{Deserialize, Serialize};

/// A way out of a request's first error, which has been seen to work.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Advice {
    /// To follow the error's own message.
    pub sentence: String,
    pub fix: Fix,
    /// For an error that has no place of its own.
    pub position: Option<Position>,
}
