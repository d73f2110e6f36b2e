//! What a pass has to tell, besides the module.

use super::parts::Part;
use lowerdeck_api::script::ScriptSize;
use lowerdeck_mlir::Raised;

#[derive(Default)]
pub struct Ran {
    pub succeeded: bool,
    /// What the pass says in words of its own. Upstream's give theirs to MLIR's handler.
    pub remarks: Vec<Raised>,
    /// Of the transform script that it ran.
    pub parts: Vec<Part>,
    pub sizes: Vec<ScriptSize>,
}

impl From<Vec<Raised>> for Ran {
    fn from(remarks: Vec<Raised>) -> Self {
        Self { succeeded: !remarks.iter().any(Raised::is_error), remarks, ..Self::default() }
    }
}
