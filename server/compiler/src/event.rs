//! What a compilation reports as it goes.

use lowerdeck_api::{Diagnostic, Function, Step, Toolchain};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub enum Event {
    /// The work that starts now, such as a pass's name.
    Begin(String),
    /// The source's functions, and which of them a run calls by default.
    Functions(Vec<Function>, Option<String>),
    /// The tool that makes the first steps.
    Tool(Toolchain),
    /// More entries of the pipeline.
    Passes(Vec<String>),
    /// A step after the source. It has no text if that is the text of the step before.
    Step(Box<Step>),
    Diagnostic(Diagnostic),
}
