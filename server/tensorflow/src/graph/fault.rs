//! What is wrong with the text of a graph, and where.

use lowerdeck_api::{Diagnostic, Kind, Severity};
use lowerdeck_text::source::Source;

/// Something wrong at a byte of the text.
pub struct Fault {
    offset: usize,
    message: String,
}

impl Fault {
    pub fn at(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into() }
    }

    pub fn located(self, severity: Severity, kind: Kind, source: &Source) -> Diagnostic {
        Diagnostic::new(severity, kind, self.message).at(Some(source.position(self.offset)))
    }
}
