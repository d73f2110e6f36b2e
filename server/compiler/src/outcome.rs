//! How a compilation ends.

use lowerdeck_api::{Diagnostic, Kind};
use lowerdeck_llvm::LlvmError;
use lowerdeck_runtime::Program;
use serde::{Deserialize, Serialize};

pub type Outcome = Result<Program, Stop>;

/// Why there is no program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Stop {
    /// An error that the trace does not have yet.
    Error(Diagnostic),
    /// The trace has the errors.
    Reported,
    /// The steps are sound. These are told only to a request that asks for a run.
    Short(Vec<Diagnostic>),
}

impl Stop {
    pub(crate) fn as_asked() -> Self {
        let message = "Nothing is run: `until` stops before there is machine code.";
        Self::Short(vec![Diagnostic::warning(Kind::CannotRun, message)])
    }

    pub(crate) fn cannot_run(message: &str) -> Self {
        Self::Short(vec![Diagnostic::error(Kind::CannotRun, message)])
    }

    /// What a request that asks for a run is told, besides the trace's own diagnostics.
    pub fn reasons(&self) -> &[Diagnostic] {
        match self {
            Self::Error(error) => std::slice::from_ref(error),
            Self::Reported => &[],
            Self::Short(reasons) => reasons,
        }
    }
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

impl From<LlvmError> for Stop {
    fn from(error: LlvmError) -> Self {
        Self::Error(error.into())
    }
}
