//! The search for the best sizes of a transform script.

use crate::{
    is_default,
    script::ScriptSize,
    study::{LargerInputs, Obstacle},
};
use serde::{Deserialize, Serialize};

/// `POST /api/v1/tune`. Each line of `POST /api/v1/tune/stream` is the search so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Tune {
    /// As the script has them.
    pub sizes: Vec<ScriptSize>,
    /// Those that were made up, for a request that gave none.
    pub inputs: LargerInputs,
    /// In the order in which they were tried. The first is the script as it is.
    pub tries: Vec<Try>,
    /// How many there will be, as far as can be told.
    pub planned: usize,
    /// Its place in `tries`.
    pub best: usize,
    /// How many times as fast as the first that is.
    pub gain: f64,
    /// Why it ended early.
    #[serde(default, skip_serializing_if = "is_default")]
    pub obstacle: Option<Obstacle>,
    /// No more will come.
    pub finished: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Try {
    /// One for each of the sizes.
    pub values: Vec<i64>,
    /// What gives the script these.
    pub pipeline: String,
    /// Of the median call. Absent if it failed, or gave another answer than the first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub nanos: Option<u64>,
    /// Why it has no time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fault: Option<String>,
}

impl Tune {
    /// `rows = 4, depth = 256`: where a try is not as the script has it.
    pub fn changes(&self, of: &Try) -> String {
        let changed =
            self.sizes.iter().zip(&of.values).filter(|(size, value)| size.value != **value);
        let texts: Vec<_> =
            changed.map(|(size, value)| format!("{} = {value}", size.name)).collect();
        if texts.is_empty() { "as written".into() } else { texts.join(", ") }
    }
}
