//! Explains why a given pipeline does not get to a run, and finds one that does.

mod advice;
mod candidates;
mod edit;
mod ptx;
mod repair;
mod symbols;

pub use advice::Advice;
pub use candidates::{FOR_RECOMMENDING, Tried, try_passes};

use crate::{Rehearsal, Settings, compile, planner, read_pipeline, replay::Replay, source};
use itertools::Itertools;
use lowerdeck_api::{Fix, Position, Request, Trace};
use lowerdeck_text::{
    pipeline::{Entry, due_rewrites, run_line},
    words,
};
use std::{
    rc::Rc,
    time::{Duration, Instant},
};

/// A person is waiting for the error that the advice goes with.
const PATIENCE: Duration = Duration::from_secs(3);
/// The search for an edit takes half of the time that is left.
pub const FOR_EDITS: Duration = PATIENCE.checked_div(2).unwrap();

/// `wants_run` is false if it is enough that no pass fails.
pub fn advise(request: &Request, settings: &Settings, wants_run: bool) -> Option<Advice> {
    let deadline = Instant::now() + PATIENCE;
    // A fix is sought among our passes, and the pipeline begins with a tool's.
    let replay = Replay::open(request, settings).filter(|it| it.task.visit.is_none())?;
    if let Some(error) = source::loose_ops(&replay.module, replay.task.request(), &replay.reporter)
        && let Some(fix) = error.fix
        && lowers(&Request { source: fix.source.clone(), ..request.clone() }, settings)
    {
        let position = error.line.zip(error.column).map(|(line, column)| Position { line, column });
        return Some(Advice { sentence: error.message, fix: *fix, position });
    }
    let mended = match replay.task.reading.rest {
        None => mend_pipeline(&replay, request, wants_run, deadline),
        Some(_) if replay.task.reading.entries.iter().all(Entry::applies_rewrites) => {
            own_pipeline(&replay, request, deadline)
        }
        Some(_) => mend_pipeline(&replay, request, false, deadline),
    };
    mended.or_else(|| symbols::rename(request, settings).filter(|_| wants_run))
}

fn lowers(request: &Request, settings: &Settings) -> bool {
    compile(request, settings, Rehearsal::default(), &mut drop).is_ok()
}

/// Where `auto` does not get through, the file's own `RUN:` line may.
fn own_pipeline(replay: &Replay, request: &Request, deadline: Instant) -> Option<Advice> {
    let pipeline = Some(run_line(request.source.as_deref()?)?);
    let start = replay.trial();
    let entries =
        read_pipeline(&Request { pipeline: pipeline.clone(), ..request.clone() }).ok()?.entries;
    let end = replay
        .task
        .toolchain
        .resolve(entries)
        .ok()?
        .iter()
        .try_fold(Rc::clone(&start), |state, it| state.after(it))?;
    let opening = due_rewrites(request, &[]);
    let start = opening.iter().try_fold(start, |state, it| state.after(it))?;
    let is_better = end.is_lowered()
        && !planner::search(&start, &replay.planner(&start.census), deadline).lowers;
    is_better.then(|| Advice {
        sentence: "Tried: the file's own `RUN:` line; with it the module reaches LLVM IR.".into(),
        fix: Fix { label: "Use the RUN line".into(), pipeline, ..Fix::default() },
        position: None,
    })
}

fn mend_pipeline(
    replay: &Replay,
    request: &Request,
    wants_run: bool,
    deadline: Instant,
) -> Option<Advice> {
    let read = &replay.task.reading;
    let repair = repair::repair(replay, read.entries.clone(), wants_run, deadline)?;
    let passes = repair.entries.iter().map(ToString::to_string);
    let passes = passes.chain(read.rest.map(|mode| mode.to_string())).collect_vec();
    let pipeline = read.with_its_flags(Trace::pipeline_of(&passes), request)?;
    let label = match &repair.edits[..] {
        [] => return None,
        [edit] => edit.label(),
        edits => format!("Make these {} changes", edits.len()),
    };
    let fix = Fix {
        label,
        pipeline: Some(pipeline),
        allow_unregistered: (read.request.allow_unregistered != request.allow_unregistered)
            .then_some(true),
        part: read.request.part.filter(|_| request.part.is_none()),
        ..Fix::default()
    };
    let edits = words::list(repair.edits.iter().map(edit::Edit::clause), "and");
    let result = if repair.lowers { "the module reaches LLVM IR" } else { "every pass runs" };
    let cause = if repair.edits.iter().any(ptx::is_the_fix) { ptx::CAUSE } else { "" };
    Some(Advice { sentence: format!("{cause}Tried: {edits}; then {result}."), fix, position: None })
}
