//! What MLIR raises, and going on after it has crashed.

use crate::{Location, bridge::lowerdeckSurvive, context};
use lowerdeck_api::Severity;
use lowerdeck_text::prose::{self, Said};
use melior::diagnostic::{Diagnostic, DiagnosticHandlerId, DiagnosticSeverity};
use std::{
    cell::RefCell,
    ffi::{CString, c_void},
    rc::Rc,
};

/// [`listen`] also hears two remarks for each op of a transform script.
const MAX_HEARD: usize = 20_000;

/// A diagnostic as MLIR raised it.
pub struct Raised {
    pub severity: Severity,
    pub message: String,
    pub location: Location,
}

impl Raised {
    pub fn new(severity: Severity, message: impl Into<String>, location: Location) -> Self {
        Self { severity, message: message.into(), location }
    }

    pub fn error(message: impl Into<String>, location: Location) -> Self {
        Self::new(Severity::Error, message, location)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// While it lives, it hears what MLIR raises, and no earlier listener does.
pub struct Listener {
    handler: DiagnosticHandlerId,
    heard: Rc<RefCell<Vec<Raised>>>,
}

impl Listener {
    /// It drops what comes after about `most` that nobody has taken.
    pub fn new(most: usize) -> Self {
        let heard = Rc::<RefCell<Vec<_>>>::default();
        let list = Rc::clone(&heard);
        let handler = context().attach_diagnostic_handler(move |diagnostic| {
            collect(&diagnostic, &mut list.borrow_mut(), most);
            true
        });
        Self { handler, heard }
    }

    /// What it has heard since the last call.
    pub fn take(&self) -> Vec<Raised> {
        self.heard.take()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        context().detach_diagnostic_handler(self.handler);
    }
}

fn collect(diagnostic: &Diagnostic<'_>, list: &mut Vec<Raised>, most: usize) {
    let message = diagnostic.to_string();
    // The step's text shows the op better than that note does.
    if list.len() > most || prose::read(&message) == Some(Said::CurrentOperation) {
        return;
    }
    let severity = match diagnostic.severity() {
        DiagnosticSeverity::Error => Severity::Error,
        DiagnosticSeverity::Warning => Severity::Warning,
        DiagnosticSeverity::Note | DiagnosticSeverity::Remark => Severity::Note,
    };
    // SAFETY: the context owns every location, and is never dropped.
    let location = unsafe { Location::from_raw(diagnostic.location().to_raw()) };
    list.push(Raised { severity, message, location });
    for note in (0..diagnostic.note_count()).flat_map(|index| diagnostic.note(index)) {
        collect(&note, list, most);
    }
}

/// Runs `work`, and gives what MLIR raised meanwhile.
pub fn listen<T>(work: impl FnOnce() -> T) -> (T, Vec<Raised>) {
    let listener = Listener::new(MAX_HEARD);
    (work(), listener.take())
}

/// Runs `work`, and calls `hook` whenever that raises a remark which begins with `mark`. No listener
/// hears those.
pub fn intercept<T>(
    mark: &'static str,
    mut hook: impl FnMut() + 'static,
    work: impl FnOnce() -> T,
) -> T {
    let handler = context().attach_diagnostic_handler(move |diagnostic| {
        diagnostic.to_string().starts_with(mark).then(&mut hook).is_some()
    });
    let result = work();
    context().detach_diagnostic_handler(handler);
    result
}

/// Raises an error as MLIR's own passes do.
pub fn emit_error(location: Location, message: &str) {
    let message = CString::new(message.replace('\0', "")).unwrap_or_default();
    // SAFETY: the text outlives the call.
    unsafe { mlir_sys::mlirEmitError(location.to_raw(), message.as_ptr()) }
}

/// `None` if `work` crashed. Whatever IR it was changing is then broken, and must be leaked.
pub fn survive<T>(work: impl FnOnce() -> T) -> Option<T> {
    unsafe extern "C" fn call(work: *mut c_void) {
        // SAFETY: `work` is the reference below.
        unsafe { (*work.cast::<&mut dyn FnMut()>())() }
    }
    let (mut work, mut result) = (Some(work), None);
    let mut once: &mut dyn FnMut() = &mut || result = work.take().map(|work| work());
    // SAFETY: the closure outlives the call. A crash skips its destructors, which only leaks.
    unsafe { lowerdeckSurvive(call, (&raw mut once).cast()) };
    result
}

/// As [`survive`], with MLIR's diagnostics dropped.
pub fn silently<T>(work: impl FnOnce() -> T) -> Option<T> {
    let handler = context().attach_diagnostic_handler(|_| true);
    let result = survive(work);
    context().detach_diagnostic_handler(handler);
    result
}
