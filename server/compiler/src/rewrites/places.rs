//! Places in the rewrites, and errors that are told there.

use lowerdeck_api::Severity;
use lowerdeck_mlir::{Location, Op, Raised, context, listen};
use lowerdeck_text::source::Source;

/// The file that locations in the rewrites name. PDLL cannot include a file with this ending.
pub const FILE: &str = "rewrites.txt";

pub fn is_here(at: Location) -> bool {
    at.is_file_line_col_range()
        && at.file_line_col_range_filename().as_string_ref().as_str() == Ok(FILE)
}

pub fn offset_of(source: &Source, at: Location) -> Option<usize> {
    // A module that the parser adds stands on line 0.
    let line = is_here(at).then(|| at.file_line_col_range_start_line().max(1))?;
    source.offset(line, at.file_line_col_range_start_column())
}

pub fn location(line: usize, column: usize) -> Location {
    Location::new(context(), FILE, line, column)
}

/// The verifier's first complaint about a rewritten module.
pub fn first_fault(module: Op) -> Option<Raised> {
    listen(|| module.verify()).1.into_iter().find(Raised::is_error)
}

/// An error about the source, told at the rewrite that caused it, with a note at the source's op.
pub fn blamed(what: &str, culprit: Location, fault: Raised) -> [Raised; 2] {
    [
        Raised::error(format!("{what}: {}", fault.message), culprit),
        Raised::new(Severity::Note, "This is the op in question.", fault.location),
    ]
}
