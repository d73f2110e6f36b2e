//! Two sources, pipelines or toolchains on the same inputs.

use super::{
    attempt::{self, Attempt, PATIENCE, agreement, called, unchecked},
    conclusion::{Conclusion, OnHeadway},
    entry::entry_of,
    samples,
};
use crate::{changes::first_difference, obstacle::StudyError, runner::Runner};
use itertools::Itertools;
use lowerdeck_api::{
    Device, Diagnostic, Input, Kind, Request, RunRequest, Target,
    agreement::{Agreement, Tolerance},
    question::{Comparison, Headway, Outcome, Timing},
};
use std::time::{Duration, Instant};

const TURNS: usize = 5;
const CALLS: u32 = 50;
/// Past this, the turns end once each side has had two.
const FOR_TURNS: Duration = Duration::from_secs(10);

/// B takes the inputs of A, and its entry too if it has a function of that name.
pub async fn compare<R: Runner>(
    requests: [Request; 2],
    tolerance: Tolerance,
    runner: &R,
    tell: OnHeadway<'_>,
) -> Result<Conclusion<Comparison>, R::Error> {
    tell(Headway { done: 0, planned: 1 + TURNS, doing: "the outputs".into() });
    let call = requests[0].run.clone().unwrap_or_default();
    let (mut sides, mut entries) = (Vec::new(), Vec::new());
    for request in requests {
        let entry = call.entry.clone().or_else(|| request.run.as_ref()?.entry.clone());
        let mut request = Request { run: Some(RunRequest { entry, ..call.clone() }), ..request };
        let trace = runner.execute(attempt::unrun(&request)).await?;
        if let Some(run) = &mut request.run {
            run.entry.take_if(|it| !sides.is_empty() && trace.called(Some(it)).is_none());
            run.simulate &= request.target == Target::Gpu || trace.gpu.is_some();
        }
        entries.push(match entry_of(&request, &trace, runner).await {
            Ok(entry) => Ok(entry),
            Err(StudyError::Obstacle(lack)) => Err(lack),
            Err(StudyError::Runner(error)) => return Err(error),
        });
        sides.push(Attempt { request, trace });
    }
    let (mut failures, mut found) = ([None, None], None::<Agreement>);
    match &entries[..] {
        [Ok(a), Ok(b)] => {
            let sets = if call.inputs.is_empty() {
                samples::sets_for(a)
            } else {
                vec![call.inputs.clone()]
            };
            let requests = [(&sides[0], a), (&sides[1], b)]
                .map(|(it, entry)| called(&it.request, &entry.name, &[]));
            if let Some((ran, agreement)) = worst_of(&requests, &sets, tolerance, runner).await? {
                (sides, found) = (ran.into(), agreement);
            }
        }
        _ => {
            let lacking = entries.iter().map(|it| it.as_ref().err());
            let errors = lacking.map(|it| Some(Diagnostic::error(Kind::BadEntry, it?.to_string())));
            failures = errors.collect_array().unwrap_or_default();
        }
    }
    let failures = [0, 1].map(|at| sides[at].trace.first_error().cloned().or(failures[at].take()));
    let outcome = match &found {
        Some(it) if it.verdict.agrees() => Outcome::Agree,
        Some(_) => Outcome::Differ,
        None => Outcome::NotRun,
    };
    let is_timed =
        |it: &Attempt| it.trace.run.as_ref().is_some_and(|it| it.device != Device::SimulatedGpu);
    let times = match found.is_some() && sides.iter().all(is_timed) {
        true => take_turns(&sides, call.repeat.unwrap_or(CALLS), runner, tell).await?,
        false => None,
    };
    let answer = Comparison {
        outcome,
        agreement: found,
        failures,
        inputs: if call.inputs.is_empty() { sides[0].inputs().to_vec() } else { Vec::new() },
        speed: times.map(speed).unwrap_or_default(),
        times,
        first_difference: first_difference([&sides[0].trace, &sides[1].trace]),
        other_trace: String::new(),
    };
    Ok(Conclusion {
        answer,
        shown: sides.into_iter().rev().map(|it| (it.request, it.trace)).collect(),
    })
}

type Tried = ([Attempt; 2], Option<Agreement>);

/// The first set on which they agree least. A set that A does not take counts only if it takes none.
async fn worst_of<R: Runner>(
    requests: &[Request; 2],
    sets: &[Vec<Input>],
    tolerance: Tolerance,
    runner: &R,
) -> Result<Option<Tried>, R::Error> {
    let mut worst = None::<Tried>;
    for (number, inputs) in sets.iter().enumerate() {
        let [a, b] = requests.clone().map(|mut it| {
            it.run.get_or_insert_default().inputs.clone_from(inputs);
            it
        });
        let Some(a) = Attempt::within((number > 0).then_some(PATIENCE), a, runner).await? else {
            continue;
        };
        if !a.has_answer() && number > 0 {
            continue;
        }
        let b = Attempt::new(b, runner).await?;
        let found = agreement([&a, &b], ["A", "B"], tolerance, runner).await?;
        let rank = |a: &Attempt, it: &Option<Agreement>| {
            (a.has_answer(), it.is_none(), it.as_ref().map(|it| it.verdict))
        };
        let is_settled = a.has_answer() && found.as_ref().is_none_or(|it| !it.verdict.agrees());
        if worst.as_ref().is_none_or(|([known, _], it)| rank(&a, &found) > rank(known, it)) {
            worst = Some(([a, b], found));
        }
        if is_settled {
            break;
        }
    }
    Ok(worst)
}

/// In turns, so that whatever else the machine does falls on both.
async fn take_turns<R: Runner>(
    sides: &[Attempt],
    calls: u32,
    runner: &R,
    tell: OnHeadway<'_>,
) -> Result<Option<[Timing; 2]>, R::Error> {
    let (start, mut medians) = (Instant::now(), [Vec::new(), Vec::new()]);
    for turn in (0..TURNS).take_while(|&turn| turn < 2 || start.elapsed() < FOR_TURNS) {
        tell(Headway { done: 1 + turn, planned: 1 + TURNS, doing: "the times".into() });
        for (side, medians) in sides.iter().zip(&mut medians) {
            let mut request = unchecked(side.request.clone());
            request.run.get_or_insert_default().repeat = Some(calls);
            let Some(run) = runner.probe(request).await?.run.filter(|it| it.calls > 0) else {
                return Ok(None);
            };
            medians.push(run.nanos.median.max(1));
        }
    }
    Ok(Some(medians.map(|mut all| {
        all.sort_unstable();
        Timing {
            median: all[all.len() / 2],
            low: all[0],
            high: all[all.len() - 1],
            turns: all.len(),
        }
    })))
}

fn speed([a, b]: [Timing; 2]) -> String {
    let ratio = b.median as f64 / a.median as f64;
    let noise = if a.low <= b.high && b.low <= a.high { ", which is within the noise" } else { "" };
    let digits = if ratio < 0.1 { 4 } else { 2 };
    format!("B takes {ratio:.digits$} times as long as A{noise}.")
}
