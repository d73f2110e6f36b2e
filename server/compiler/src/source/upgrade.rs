//! The step that brings old syntax up to date.

use crate::{
    Event,
    report::{Reporter, timed_step},
};
use lowerdeck_api::{Diagnostic, StepKind};
use std::time::Instant;

const NAME: &str = "upgrade-syntax";
const SUMMARY: &str = "Rewrite the syntax of earlier MLIR releases into today's";

const MAX_WARNINGS: usize = 200;

/// Upgrades the reporter's source. Sends nothing if it has no old syntax.
pub fn send_step(reporter: &mut Reporter<'_>) {
    reporter.begin(NAME);
    let start = Instant::now();
    let upgrade = lowerdeck_upgrade::upgrade(&reporter.source.text);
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
        let warning = Diagnostic::warning(message).at(Some(reporter.source.position(note.offset)));
        // Past the reporter's own limit, which is left for the errors that may follow.
        reporter.send(Event::Diagnostic(Diagnostic { step: Some(1), ..warning }));
    }
    reporter.source.upgrade(&upgrade);
    let text = reporter.source.text.clone();
    reporter.step(crate::log::counted(step, &text), text);
}
