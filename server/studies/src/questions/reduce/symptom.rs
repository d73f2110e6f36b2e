//! What "the same failure" is, and whether a program has it.

use crate::{
    obstacle::{Obstacle, StudyError},
    questions::{
        attempt::{
            self, Attempt, PATIENCE, agreement, called, finished_plainly, unchecked, with_passes,
        },
        bisect::bisect,
        conclusion::OnHeadway,
        entry::entry_of,
        samples,
    },
    runner::Runner,
};
use lowerdeck_api::{
    Diagnostic, Function, Input, Kind, Request, RunRequest, StepKind, Trace,
    agreement::{Tolerance, Verdict},
};
use lowerdeck_text::words::regex;
use regex::Regex;
use std::sync::LazyLock;

/// So many of a crash's innermost calls must stay the same.
const FRAMES: usize = 3;

/// What a message says of this very program: numbers, names, and types with their shapes.
static PARTICULARS: LazyLock<Regex> = LazyLock::new(|| regex(r"[%@^][\w$.-]+|<.*>|\d+|\(.*\)"));

#[derive(PartialEq)]
pub struct Signature {
    kind: Kind,
    pass: Option<String>,
    signal: Option<i32>,
    frames: Vec<String>,
    gist: String,
}

impl Signature {
    fn of(error: &Diagnostic) -> Self {
        // Advice follows the first sentence, and depends on the rest of the program.
        let first =
            error.message.lines().next().unwrap_or_default().split(". ").next().unwrap_or_default();
        Self {
            kind: error.kind,
            pass: error.facts.pass.clone(),
            signal: error.facts.signal,
            frames: error.facts.backtrace.iter().take(FRAMES).cloned().collect(),
            gist: PARTICULARS.replace_all(first.trim_end_matches('.'), "").into_owned(),
        }
    }
}

pub enum Symptom {
    /// It does not compile.
    Error(Signature),
    Run(Calls, Failing),
}

pub enum Failing {
    /// The call stops with an error.
    Fault(Signature),
    /// The call gives another answer than under `plain`.
    Answer(Tolerance),
}

/// The last call that showed it.
pub struct Calls {
    entry: Function,
    inputs: Vec<Input>,
}

impl Symptom {
    /// Also gives the request that has it, and that request's passes.
    pub async fn find<R: Runner>(
        request: &Request,
        trace: &Trace,
        tolerance: Tolerance,
        runner: &R,
        tell: OnHeadway<'_>,
    ) -> Result<(Self, Request, Vec<String>), StudyError<R::Error>> {
        use Kind::{BadPipeline, BadSetting, NoToolchain, Server, UnknownPass, WrongLanguage};
        let base = attempt::spelled_out(request);
        if let Some(error) = trace.first_error() {
            if matches!(
                error.kind,
                BadPipeline | BadSetting | NoToolchain | Server | UnknownPass | WrongLanguage
            ) {
                return Err(Obstacle::Failed(Box::new(trace.clone())).into());
            }
            // What does not fail then stops at the last MLIR.
            let is_in_mlir =
                error.facts.pass.as_ref().is_some_and(|it| trace.pipeline.contains(it));
            let until = is_in_mlir.then_some(StepKind::Mlir).or(base.until);
            let request = Request { until, ..attempt::unrun(&base) };
            return Ok((Self::Error(Signature::of(error)), request, trace.passes.clone()));
        }
        let entry = entry_of(request, trace, runner).await.map_err(|error| match error {
            StudyError::Obstacle(_) => Obstacle::NothingToReduce.into(),
            refusal => refusal,
        })?;
        match bisect(request, tolerance, false, runner, tell).await {
            Ok(found) => {
                let culprit = found.answer.changed_by.ok_or(Obstacle::NothingToReduce)?;
                let inputs = found.shown[0].0.run.iter().flat_map(|it| it.inputs.clone()).collect();
                let (request, passes) = match trace.steps[culprit.step].kind {
                    StepKind::Mlir => {
                        let passes = trace.passes_through(culprit.step);
                        (finished_plainly(&base, &passes), passes)
                    }
                    _ => (base, trace.passes.clone()),
                };
                let failing = found
                    .answer
                    .failure
                    .map_or(Failing::Answer(tolerance), |it| Failing::Fault(Signature::of(&it)));
                Ok((Self::Run(Calls { entry, inputs }, failing), request, passes))
            }
            // The source itself may be what goes wrong.
            Err(StudyError::Obstacle(Obstacle::Failed(trace))) => {
                let failed = Attempt { request: finished_plainly(&base, &[]), trace: *trace };
                let fault = failed
                    .fault()
                    .ok_or_else(|| Obstacle::Failed(Box::new(failed.trace.clone())))?;
                let calls = Calls {
                    entry,
                    inputs: request.run.iter().flat_map(|it| it.inputs.clone()).collect(),
                };
                Ok((
                    Self::Run(calls, Failing::Fault(Signature::of(fault))),
                    failed.request.clone(),
                    Vec::new(),
                ))
            }
            Err(other) => Err(other),
        }
    }

    pub fn is_of_answer(&self) -> bool {
        matches!(self, Self::Run(_, Failing::Answer(_)))
    }

    /// The request with these passes in place of its own.
    pub fn with_passes(&self, request: &Request, passes: &[String]) -> Request {
        match self {
            Self::Error(_) => with_passes(request, passes),
            Self::Run(..) => with_passes(request, &[passes, &["plain".into()]].concat()),
        }
    }

    /// The request with the call that last showed it.
    pub fn with_call(&self, request: Request) -> Request {
        match self {
            Self::Error(_) => request,
            Self::Run(Calls { entry, inputs }, _) => called(&request, &entry.name, inputs),
        }
    }

    pub async fn is_shown_by<R: Runner>(
        &mut self,
        request: Request,
        runner: &R,
    ) -> Result<bool, R::Error> {
        let (calls, failing) = match self {
            Self::Run(calls, failing) => (calls, failing),
            Self::Error(wanted) => {
                return Ok(runner
                    .probe(request)
                    .await?
                    .first_error()
                    .is_some_and(|it| Signature::of(it) == *wanted));
            }
        };
        let bare = Request { run: None, until: Some(StepKind::Mlir), ..request.clone() };
        let parsed = runner.probe(bare).await?;
        let entry = parsed.called(Some(&calls.entry.name)).or(parsed.called(None));
        let Some(entry) = entry.filter(|_| parsed.first_error().is_none()) else {
            return Ok(false);
        };
        let known = (entry.inputs == calls.entry.inputs).then(|| calls.inputs.clone());
        for inputs in known.into_iter().chain(samples::sets_for(entry)) {
            match failing.is_shown_by(called(&request, &entry.name, &inputs), runner).await? {
                None => break,
                Some(false) => {}
                Some(true) => {
                    *calls = Calls { entry: entry.clone(), inputs };
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

impl Failing {
    /// `None` if no other inputs would do better.
    async fn is_shown_by<R: Runner>(
        &self,
        request: Request,
        runner: &R,
    ) -> Result<Option<bool>, R::Error> {
        let plain = finished_plainly(&request, &[]);
        let is_own_fault = plain.pipeline == request.pipeline;
        let request = if matches!(self, Self::Answer(_)) { unchecked(request) } else { request };
        let Some(tried) = Attempt::within(Some(PATIENCE), request, runner).await? else {
            return Ok(None);
        };
        if tried.trace.steps.last().is_none_or(|it| it.kind < StepKind::Asm) {
            return Ok(None);
        }
        let fails = match self {
            Self::Fault(wanted) => tried.fault().is_some_and(|it| Signature::of(it) == *wanted),
            Self::Answer(tolerance) => {
                let usual =
                    Attempt::within(Some(PATIENCE), unchecked(plain.clone()), runner).await?;
                let Some(usual) = usual else { return Ok(None) };
                let found = agreement([&usual, &tried], ["", ""], *tolerance, runner).await?;
                found.is_some_and(|it| it.verdict == Verdict::Different)
            }
        };
        if !fails || is_own_fault {
            return Ok(Some(fails));
        }
        // A cut may have made the program itself wrong, and then any answer is right.
        let run = plain.run.clone().map(|it| RunRequest { checks: None, ..it });
        let checked = Attempt::within(Some(PATIENCE), Request { run, ..plain }, runner).await?;
        Ok(Some(checked.is_some_and(|it| it.has_answer())))
    }
}
