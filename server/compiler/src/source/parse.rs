//! Parsing and verifying.

use super::{explain, snippet, upgrade};
use crate::{Stop, report::Reporter};
use lowerdeck_api::{Diagnostic, Kind, Request};
use lowerdeck_mlir::{Module, Op, Raised};
use lowerdeck_tensorflow::types::missing_kernel;
use lowerdeck_text::{
    source::{INPUT_NAME, Source, StringScanner},
    upgrade::removed_at,
    words::regex,
};
use regex::Regex;
use std::sync::LazyLock;

static TYPE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)^(?:b?f\d+|[su]?i\d+|index|tensor|memref|vector|complex)(?-u:\b)")
});

/// Gives the module if the text needs no mending, and else reports nothing.
pub fn as_it_is(reporter: &mut Reporter<'_>) -> Option<Module> {
    let is_sound = |root: Op, reporter: &Reporter<'_>| {
        root.walk().into_iter().all(|op| refusal(op, reporter).is_none()) && root.verify()
    };
    let module = parse_once(reporter).filter(|module| is_sound(module.root(), reporter));
    match module {
        Some(_) => reporter.forward_mlir(Kind::InvalidIr),
        None => drop(reporter.take_mlir()),
    }
    module
}

fn parse_once(reporter: &mut Reporter<'_>) -> Option<Module> {
    let mut origins = lowerdeck_text::has(&reporter.source.text, "loc(").then(Vec::new);
    let module = Module::parse(&reporter.source.text, INPUT_NAME, origins.as_mut());
    reporter.set_origins(origins.unwrap_or_default());
    module
}

/// Gives the verified module.
pub fn parse(request: &Request, reporter: &mut Reporter<'_>) -> Result<Module, Stop> {
    let module = parse_mending_case(request, reporter)?;
    let root = module.root();
    if let Some(error) = root.walk().into_iter().find_map(|op| refusal(op, reporter)) {
        return Err(error.into());
    }
    let verified = root.verify();
    let raised = reporter.take_mlir();
    // A `func.return` that stands in no function, for one.
    if !verified && let Some(error) = snippet::loose_ops(&module, request, reporter) {
        return Err(error.into());
    }
    report_explained(raised, Kind::InvalidIr, request, reporter);
    verified.then_some(module).ok_or(Stop::Reported)
}

fn report_explained(
    raised: Vec<Raised>,
    kind: Kind,
    request: &Request,
    reporter: &mut Reporter<'_>,
) {
    for (index, error) in raised.into_iter().enumerate() {
        let offset = reporter.offset_of(error.location);
        let diagnostic = reporter.locate(error, kind);
        // This reads the whole text, and what follows the first error is mostly its notes.
        let removed = offset.filter(|_| index == 0 && diagnostic.is_error());
        if let Some(message) = removed.and_then(|at| removed_at(&reporter.source.text, at)) {
            reporter.report(Diagnostic { kind: Kind::OldSyntax, message, ..diagnostic });
            continue;
        }
        reporter.report(explain::parse_error(diagnostic, offset, &reporter.source, request));
    }
}

/// A type's name in capitals can mean only one thing, so it is read as that, with a warning.
fn parse_mending_case(request: &Request, reporter: &mut Reporter<'_>) -> Result<Module, Stop> {
    // Each round mends one spelling, and there are few types.
    for _ in 0..32 {
        if let Some(module) = parse_once(reporter) {
            return Ok(module);
        }
        let errors = reporter.take_mlir();
        let offset = errors.first().and_then(|error| reporter.offset_of(error.location));
        if let Some(warning) = offset.and_then(|at| mend_case(&mut reporter.source, at)) {
            reporter.report(warning);
            continue;
        }
        if let Some(error) = snippet::unparsed(&errors, request, reporter) {
            return Err(error.into());
        }
        report_explained(errors, Kind::Syntax, request, reporter);
        return Err(Stop::Reported);
    }
    Err(Diagnostic::error(Kind::Syntax, "MLIR writes the names of types in lower case.").into())
}

fn mend_case(source: &mut Source, offset: usize) -> Option<Diagnostic> {
    // MLIR points either at the token that it did not expect, or at the end of the one before.
    let offset = source.text.len() - source.text[offset..].trim_start().len();
    let word = TYPE_NAME.find(&source.text[offset..])?.as_str().to_owned();
    let lower = word.to_ascii_lowercase();
    if word == lower {
        return None;
    }
    let mut strings = StringScanner::default();
    let as_a_type = regex(&format!(r"(?:[\s:<>(,]|[\d?*\]]x)({word})(?-u:\b)"));
    let places: Vec<_> = (as_a_type.captures_iter(&source.text))
        .filter_map(|found| Some(found.get(1)?.start()))
        .filter(|&at| !strings.is_inside(&source.text, at))
        .chain([offset])
        .collect();
    for at in places {
        source.text[at..at + word.len()].make_ascii_lowercase();
    }
    let message = format!("`{word}` is read as `{lower}`: MLIR writes types in lower case.");
    Some(Diagnostic::warning(Kind::Syntax, message).at(Some(source.position(offset))))
}

fn refusal(op: Op, reporter: &Reporter<'_>) -> Option<Diagnostic> {
    let ignored = || upgrade::ignored_attribute(op, reporter.source.is_upgraded());
    Some(missing_kernel(op).or_else(ignored)?.at(reporter.position_of(op.location())))
}
