//! What the rest of the compiler asks of a toolchain.

use crate::rewrites::Ran;
use itertools::Itertools;
use lowerdeck_api::Diagnostic;
use lowerdeck_mlir::Op;
use lowerdeck_text::pipeline::Entry;

pub trait Toolchain {
    /// Checks every name and level, and nests what was written as a flag.
    fn resolve(&self, entries: Vec<Entry>) -> Result<Vec<Entry>, Diagnostic>;

    /// The stages of a resolved entry: several for a named pipeline. MLIR's handler may have more
    /// to say about an error.
    fn stages(&self, entry: &Entry) -> Result<Vec<Stage>, Diagnostic>;

    fn all_stages(&self, entries: &[Entry]) -> Result<Vec<Stage>, Diagnostic> {
        entries.iter().map(|entry| self.stages(entry)).flatten_ok().collect()
    }
}

/// One pass, ready to run. It makes one step.
pub struct Stage {
    pub name: String,
    /// As an entry of a pipeline.
    pub text: String,
    pub summary: &'static str,
    pub work: Work,
}

/// The number is the most parts that it may show of a transform script.
pub type Work = Box<dyn Fn(Op, usize) -> Ran>;

impl Stage {
    pub fn run(&self, module: Op, most_parts: usize) -> Ran {
        (self.work)(module, most_parts)
    }

    /// For a caller that needs no reason.
    pub fn apply(&self, module: Op) -> Option<()> {
        self.run(module, 0).succeeded.then_some(())
    }
}
