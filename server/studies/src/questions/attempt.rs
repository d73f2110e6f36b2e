//! One run of one variant of a program, and how two of those agree.

use crate::{recovery::agreement_in_full, runner::Runner, side::Side};
use lowerdeck_api::{
    Diagnostic, Input, Kind, Request, Rewrites, RunRequest, StepKind, Trace,
    agreement::{Agreement, Tolerance},
};
use lowerdeck_text::pipeline::Reading;
use std::time::Duration;

/// Inputs of our own choosing may make a loop endless.
pub const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Attempt {
    pub request: Request,
    pub trace: Trace,
}

impl Attempt {
    pub async fn new<R: Runner>(request: Request, runner: &R) -> Result<Self, R::Error> {
        Ok(Self { trace: runner.probe(request.clone()).await?, request })
    }

    /// `None` if it takes longer than that.
    pub async fn within<R: Runner>(
        patience: Option<Duration>,
        request: Request,
        runner: &R,
    ) -> Result<Option<Self>, R::Error> {
        let attempt = Self::new(request, runner);
        tokio::time::timeout(patience.unwrap_or(Duration::MAX), attempt).await.ok().transpose()
    }

    pub fn has_answer(&self) -> bool {
        self.trace.first_error().is_none() && self.trace.run.is_some()
    }

    /// What the program did wrong, if it compiled and was called.
    pub fn fault(&self) -> Option<&Diagnostic> {
        use Kind::{Aborted, AssertionFailed, CheckFailed, Crash, GpuFault, OverLimit};
        let has_code = self.trace.steps.last().is_some_and(|it| it.kind >= StepKind::Asm);
        let is_own = |it: &&Diagnostic| {
            matches!(
                it.kind,
                Crash | CheckFailed | AssertionFailed | Aborted | GpuFault | OverLimit
            )
        };
        self.trace.first_error().filter(is_own).filter(|_| has_code)
    }

    pub fn inputs(&self) -> &[Input] {
        self.request.run.as_ref().map_or(&[], |run| &run.inputs)
    }
}

/// `None` unless both have an answer.
pub async fn agreement<R: Runner>(
    [a, b]: [&Attempt; 2],
    names: [&str; 2],
    tolerance: Tolerance,
    runner: &R,
) -> Result<Option<Agreement>, R::Error> {
    let sides =
        Side::new(names[0], &a.request, &a.trace).zip(Side::new(names[1], &b.request, &b.trace));
    match sides.filter(|_| a.has_answer() && b.has_answer()) {
        Some(sides) => agreement_in_full(sides.into(), tolerance, runner).await.map(Some),
        None => Ok(None),
    }
}

/// With what the flags in its pipeline set as fields, so that another pipeline can take its place.
pub fn spelled_out(request: &Request) -> Request {
    let read = Reading::of(request, |_| true).map_or_else(|_| request.clone(), |it| it.request);
    Request { inline_text: false, ..read }
}

/// These passes alone. Rewrites that they do not name would run first, and so are left out.
pub fn with_passes(request: &Request, passes: &[String]) -> Request {
    let rewrites =
        request.rewrites.clone().filter(|_| passes.iter().any(|it| it == Rewrites::PASS));
    Request { pipeline: Some(Trace::pipeline_of(passes)), rewrites, ..request.clone() }
}

/// These passes, and then the shortest right way down and LLVM's usual work.
pub fn finished_plainly(request: &Request, passes: &[String]) -> Request {
    let (until, opt_level, llvm_passes, fast_math, specialize) = Default::default();
    let passes = [passes, &["plain".into()]].concat();
    Request {
        until,
        opt_level,
        llvm_passes,
        fast_math,
        specialize,
        ..with_passes(request, &passes)
    }
}

/// One call, with no timing.
pub fn called(request: &Request, entry: &str, inputs: &[Input]) -> Request {
    let (entry, inputs) = (Some(entry.into()), inputs.to_vec());
    let given = request.run.clone().unwrap_or_default();
    let run = RunRequest { entry, inputs, repeat: None, profile: false, ..given };
    Request { run: Some(run), ..request.clone() }
}

pub fn unchecked(mut request: Request) -> Request {
    request.run.get_or_insert_default().checks = Some(false);
    request
}

/// Only a request that is specialized needs its inputs to compile.
pub fn unrun(request: &Request) -> Request {
    Request { run: request.run.clone().filter(|_| request.specialize), ..request.clone() }
}
