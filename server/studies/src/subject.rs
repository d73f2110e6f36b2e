//! The function that is studied, and the way to run it again.

use crate::{
    obstacle::{Obstacle, StudyError},
    runner::Runner,
};
use lowerdeck_api::{Function, Request, Run, RunRequest, Tensor, Trace};
use std::sync::Arc;

#[derive(Clone)]
pub struct Subject {
    pub(crate) request: Request,
    /// Also of a request that names a kernel.
    pub(crate) source: Arc<str>,
    pub(crate) entry: Function,
    /// The entry's place among the functions, unless it is the default. Its name may vary by type.
    pub(crate) entry_place: Option<usize>,
    /// That of `request`, if it has been made, [`without_values`].
    pub(crate) run: Option<Run>,
}

impl Subject {
    /// `trace` is that of `request`, with the text of its source.
    pub fn of(request: Request, trace: &Trace) -> Result<Self, Obstacle> {
        if has_error(trace) {
            return Err(Obstacle::Failed(Box::new(trace.clone())));
        }
        let named = request.run.as_ref().and_then(|run| run.entry.as_deref());
        let name = named.or(trace.entry.as_deref()).ok_or(Obstacle::NoEntry)?;
        let name = name.trim_start_matches('@');
        let place = trace.functions.iter().position(|function| function.name == name);
        let place = place.ok_or_else(|| Obstacle::NoSuchEntry { name: name.into() })?;
        Ok(Self {
            source: trace.steps.first().and_then(|step| step.text.clone()).unwrap_or_default(),
            entry: trace.functions[place].clone(),
            entry_place: (trace.entry.as_deref() != Some(name)).then_some(place),
            run: trace.run.as_ref().map(without_values),
            request: Request { inline_text: false, ..request },
        })
    }

    /// Compiles it, and leaves any run to the study that needs one.
    pub async fn compile<R: Runner>(
        request: Request,
        runner: &R,
    ) -> Result<Self, StudyError<R::Error>> {
        let unrun = Request { run: None, specialize: false, ..request.clone() };
        let trace = runner.execute(unrun).await.map_err(StudyError::Runner)?;
        Ok(Self::of(request, &trace)?)
    }

    pub(crate) fn is_template(&self) -> bool {
        self.request.elem_type.is_some() || self.request.kernel.is_some()
    }

    pub(crate) fn call(&self) -> RunRequest {
        self.request.run.clone().unwrap_or_default()
    }
}

/// A study that goes on for long needs only a run's shapes and times.
pub fn without_values(run: &Run) -> Run {
    let outputs = run.outputs.iter().map(|it| Tensor::blank(it.dtype, it.shape.clone())).collect();
    let Run { device, nanos, calls, threads, .. } = *run;
    Run { device, outputs, nanos, calls, threads, gpu: run.gpu.clone(), ..Run::default() }
}

fn has_error(trace: &Trace) -> bool {
    trace.diagnostics.iter().any(|diagnostic| diagnostic.is_error())
}

/// The trace, if it has no error.
pub async fn trace_of<R: Runner>(
    request: Request,
    runner: &R,
) -> Result<Trace, StudyError<R::Error>> {
    let trace = runner.execute(request).await.map_err(StudyError::Runner)?;
    if has_error(&trace) { Err(Obstacle::Failed(Box::new(trace)).into()) } else { Ok(trace) }
}

/// The run, if it gave an output.
pub async fn run_of<R: Runner>(request: Request, runner: &R) -> Result<Run, StudyError<R::Error>> {
    let run = trace_of(request, runner).await?.run;
    Ok(run.filter(|run| !run.outputs.is_empty()).ok_or(Obstacle::NoOutput)?)
}
