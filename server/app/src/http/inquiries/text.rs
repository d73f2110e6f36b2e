//! What can be read off the steps' texts alone.

use itertools::Itertools;
use lowerdeck_api::{Occurrence, Occurrences, Provenance, StepKind, Trace};
use std::collections::HashSet;

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "_.$".contains(c)
}

/// With `whole_word`, `arith.add` is not found in `arith.addf`.
pub fn occurrences(trace: &Trace, wanted: &str, whole_word: bool) -> Occurrences {
    let mut steps = Vec::<Occurrence>::new();
    for (index, step) in trace.steps.iter().enumerate() {
        if let Some(same) = steps.last().filter(|_| !step.changed) {
            steps.push(Occurrence { step: index, ..same.clone() });
            continue;
        }
        let text = step.text.as_deref().unwrap_or_default();
        let stands_alone = |&at: &usize| {
            let joins_left = wanted.starts_with(is_in_name) && text[..at].ends_with(is_in_name);
            let joins_right = text[at + wanted.len()..].starts_with(is_in_name);
            !whole_word || !(joins_left || (joins_right && wanted.ends_with(is_in_name)))
        };
        let mut places =
            text.match_indices(wanted).map(|(at, _)| at).filter(stands_alone).peekable();
        let line = places.peek().map(|&at| text[..at].matches('\n').count() + 1);
        steps.push(Occurrence { step: index, count: places.count(), line });
    }
    Occurrences { steps }
}

/// Fills in the names of the ops on the related lines.
pub fn name_ops(provenance: &mut Provenance, trace: &Trace) {
    for (related, step) in provenance.steps.iter_mut().zip(&trace.steps) {
        let wanted: HashSet<_> = related.lines.iter().collect();
        let lines = step.text.as_deref().unwrap_or_default().lines().zip(1..);
        let lines = lines.take(related.lines.last().copied().unwrap_or(0));
        let names =
            lines.filter(|(_, at)| wanted.contains(at)).filter_map(|it| op_on(it.0, step.kind));
        related.ops = names.unique().map(String::from).collect();
    }
}

fn op_on(line: &str, kind: StepKind) -> Option<&str> {
    let line = line.trim_start();
    let op =
        if kind < StepKind::Asm && line.starts_with('%') { line.split_once('=')?.1 } else { line };
    let op = op.trim_start().trim_start_matches("tail ").trim_start_matches('"');
    op.split(|c| !is_in_name(c)).next().filter(|name| !name.is_empty())
}
