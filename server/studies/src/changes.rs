//! How a later trace of a request differs from an earlier one, its run's results aside.

use itertools::{EitherOrBoth, Itertools};
use lowerdeck_api::{
    Status, Step, Trace,
    agreement::{Change, ChangeKind, Parting},
};
use similar::{Algorithm, DiffTag};

const MAX_COLUMNS: usize = 160;

/// Both must have their steps' texts.
pub fn changes([then, now]: [&Trace; 2]) -> Vec<Change> {
    let mut found = Vec::new();
    match (then.status, now.status) {
        (Status::Ok, Status::Error) => {
            found.push(change(ChangeKind::Status, "It now stops at an error"));
        }
        (Status::Error, Status::Ok) => {
            found.push(change(ChangeKind::Status, "It no longer stops at an error"));
        }
        _ => {}
    }
    let [said, says] =
        [then, now].map(|trace| trace.diagnostics.iter().map(|it| &it.message).join("\n"));
    if said != says {
        let parting = parting(&said, &says);
        found.push(Change { parting, ..change(ChangeKind::Diagnostics, "The diagnostics differ") });
    }
    match (&then.run, &now.run) {
        (Some(_), None) => found.push(change(ChangeKind::Run, "It ran then, and does not now")),
        (None, Some(_)) => found.push(change(ChangeKind::Run, "It runs now, and did not then")),
        _ => {}
    }
    found.extend(of_steps(&then.steps, &now.steps));
    found
}

fn change(kind: ChangeKind, text: impl Into<String>) -> Change {
    Change { kind, text: text.into(), steps: [None; 2], parting: None }
}

/// Steps pair up by a diff of their names, so that one new pass does not put the rest out of step.
fn of_steps(then: &[Step], now: &[Step]) -> Vec<Change> {
    let [old, new] = [then, now].map(|steps| steps.iter().map(|step| &step.name).collect_vec());
    let of = |steps, text: String| Change { steps, ..change(ChangeKind::Step, text) };
    let mut found = Vec::new();
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, olds, news) = operation.as_tag_tuple();
        if tag != DiffTag::Equal {
            found.extend(
                olds.map(|at| of([Some(at), None], format!("{} (step {at}) is gone", old[at]))),
            );
            found.extend(news.map(|at| of([None, Some(at)], format!("{} is new", new[at]))));
            continue;
        }
        for (was, is) in olds.zip(news) {
            let [a, b] = [&then[was], &now[is]].map(|step| step.text.as_deref().unwrap_or(""));
            // A pass that did nothing either time only hands on an earlier difference.
            if (then[was].changed || now[is].changed || was == 0) && a != b {
                let text = format!("{} (step {was}) differs", old[was]);
                found.push(Change { parting: parting(a, b), ..of([Some(was), Some(is)], text) });
            }
        }
    }
    found
}

/// `None` if they differ only in how their lines end.
fn parting(then: &str, now: &str) -> Option<Parting> {
    let mut lines = then.lines().zip_longest(now.lines()).map(EitherOrBoth::left_and_right);
    let (index, (then, now)) = lines.find_position(|(then, now)| then != now)?;
    let shown = |line: Option<&str>| {
        line.unwrap_or("(the end)").trim_start().chars().take(MAX_COLUMNS).collect()
    };
    Some(Parting { line: index + 1, lines: [then, now].map(shown) })
}
