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

/// Among the steps that changed anything, the first pair whose texts differ.
pub fn first_difference(traces: [&Trace; 2]) -> Option<Change> {
    let [a, b] = traces.map(|it| it.steps.iter().enumerate().skip(1).filter(|it| it.1.changed));
    let mut pairs = a.zip_longest(b).map(EitherOrBoth::left_and_right);
    let text_of =
        |it: Option<(usize, &Step)>| it.and_then(|it| it.1.text.clone()).unwrap_or_default();
    let (a, b) = pairs.find(|&(a, b)| text_of(a).trim_end() != text_of(b).trim_end())?;
    let [in_a, in_b] =
        [a, b].map(|it| it.map_or("none".into(), |(at, it)| format!("`{}` (step {at})", it.name)));
    let text = format!("The first steps that differ are {in_a} in A and {in_b} in B.");
    let (steps, parting) = ([a, b].map(|it| Some(it?.0)), parting(&text_of(a), &text_of(b)));
    Some(Change { steps, parting, ..change(ChangeKind::Step, text) })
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
