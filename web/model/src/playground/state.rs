//! Everything that a person has chosen. The address holds all of it.

use super::{Call, Program, Study};
use crate::trace::Viewing;
use lowerdeck_api::{Function, Language, Request, StepKind};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub program: Program,
    pub log: Log,
    pub call: Call,
    /// The program that this one is compared with.
    pub baseline: Option<Program>,
    pub viewing: Viewing,
    pub panes: Panes,
}

/// What stands in the place of a program while a log is open.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Log {
    /// Of the trace that the server made of it.
    pub id: Option<String>,
    /// Of its file.
    pub name: String,
}

/// What the playground shows around the viewer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Panes {
    /// The source is out of sight.
    pub wide: bool,
    /// The list of passes to edit stands in the source's place.
    pub edit_passes: bool,
    /// Two programs are compared by their last steps of this kind, or else by their last MLIR.
    pub compared: Option<StepKind>,
    pub study: Study,
    /// The ends of the plot's range, as typed. Empty for the function's own.
    pub plot_from: String,
    pub plot_to: String,
}

impl From<Program> for State {
    fn from(program: Program) -> Self {
        Self { program, ..Self::default() }
    }
}

impl State {
    pub fn is_log(&self) -> bool {
        self.log.id.is_some()
    }

    /// What to compile.
    pub fn request(&self, entry: impl Fn() -> Option<Function>) -> Request {
        if self.is_log() {
            return Request { language: Language::Log, ..Request::default() };
        }
        // Specializing is for the inputs' shapes, so only then does a compile need the inputs.
        let entry = self.program.options.specialize.then(entry).flatten();
        self.program.request(entry.and_then(|entry| self.call.request(Some(&entry)).ok()))
    }
}
