//! The step that brings old syntax up to date, and the check that it has left no value behind.

use crate::{
    Event,
    report::{Reporter, timed_step},
};
use cpu_time::ThreadTime;
use lowerdeck_api::{Diagnostic, Kind, StepKind};
use lowerdeck_mlir::{AttributeLike, Op};
use lowerdeck_text::{
    log,
    upgrade::{removed_attribute, upgrade},
};

const NAME: &str = "upgrade-syntax";
const SUMMARY: &str = "Rewrite the syntax of earlier MLIR releases into today's";

const MAX_WARNINGS: usize = 200;

/// Upgrades the reporter's source. Sends nothing if it has no old syntax.
pub fn send_step(reporter: &mut Reporter<'_>) {
    reporter.begin(NAME);
    let start = ThreadTime::now();
    let upgrade = upgrade(&reporter.source.text);
    if upgrade.edits.is_empty() {
        return;
    }
    let step = timed_step(NAME, SUMMARY, StepKind::Mlir, start.elapsed());
    for (index, note) in upgrade.notes.iter().enumerate().take(MAX_WARNINGS + 1) {
        let message = match upgrade.notes.len() - index {
            rest @ 2.. if index == MAX_WARNINGS => format!(
                "{rest} more lines have old syntax, from this one on. The diff of `{NAME}` shows \
                 them all."
            ),
            _ => note.message.clone(),
        };
        let warning = Diagnostic::warning(Kind::OldSyntax, message)
            .at(Some(reporter.source.position(note.offset)));
        // Past the reporter's own limit, which is left for the errors that may follow.
        reporter.send(Event::Diagnostic(Diagnostic { step: Some(1), ..warning }));
    }
    reporter.source.upgrade(&upgrade);
    let text = reporter.source.text.clone();
    reporter.step(log::counted(step, &text), text);
}

/// MLIR takes an attribute that an op does not know for a note, and runs the op without it.
pub fn ignored_attribute(op: Op, is_upgraded: bool) -> Option<Diagnostic> {
    let message = op.discardable_attributes().into_iter().find_map(|(name, value)| {
        let name = name.as_string_ref().as_str().ok()?.to_owned();
        let is_a_note =
            name.contains('.') || name.starts_with('_') || value.is_string() || value.is_unit();
        // TOSA's attributes have had more spellings than any table lists.
        let is_suspect = is_upgraded && op.dialect() == "tosa" && !is_a_note;
        removed_attribute(op.name(), &name).or_else(|| {
            is_suspect.then(|| {
                format!(
                    "Today's `{}` has no attribute `{name}`, and would run as if it were absent. \
                     Take it out if that is what it means.",
                    op.name()
                )
            })
        })
    });
    Some(Diagnostic::error(Kind::OldSyntax, message?).of_op(op.name()))
}
