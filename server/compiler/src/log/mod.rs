//! A log of `--mlir-print-ir-after-all`, read as a trace.

use crate::Event;
use lowerdeck_api::{Diagnostic, Request};

/// Sends a step for each dump in the request's text.
pub fn read(_request: &Request, sink: &mut dyn FnMut(Event)) {
    sink(Event::Diagnostic(Diagnostic::error("This release reads no logs.")));
}
