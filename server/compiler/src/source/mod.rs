//! From the submitted text to a verified module.

mod explain;
mod parse;
mod text;

pub use text::{Placeholders, Source, count_parts, expand};

use crate::{
    ir::Module,
    report::{Reporter, timed_step},
};
use lowerdeck_api::{Diagnostic, Request, Step, StepKind};
use std::time::Instant;

/// Gives the module and its step, which the caller sends, or reports why there is none.
pub fn read(request: &Request, reporter: &mut Reporter<'_>) -> Option<(Module, Step)> {
    let is_template = request.kernel.is_some() || request.elem_type.is_some();
    if let Some(offset) = reporter.source.old_func.filter(|_| !is_template) {
        let warning = Diagnostic::warning("The old `func` is read as `func.func`.");
        reporter.report(warning.at(Some(reporter.source.position(offset))));
    }
    let (name, summary) = match is_template {
        true => ("expand-template", "Fill in the template's placeholders, then parse and verify"),
        false => ("parse", "Parse and verify, and print the module back"),
    };
    reporter.begin(name);
    let start = Instant::now();
    let module = parse::parse(request, reporter)?;
    Some((module, timed_step(name, summary, StepKind::Mlir, start.elapsed())))
}
