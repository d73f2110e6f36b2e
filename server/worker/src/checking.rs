//! Holds a run's results back until its program's checked twin has had the same inputs.

use crate::{
    Pool, PoolError,
    compilation::Compilation,
    order::{Order, Outcome, Ran},
    protocol::{Goal, Job},
    subject::Subject,
    turn::Turn,
};
use lowerdeck_api::{Device, Diagnostic, Kind, Request, Run, RunRequest, Step};
use lowerdeck_compiler::Twin;
use lowerdeck_runtime::{Program, checks::Checks};
use std::{ops::ControlFlow, sync::Arc, time::Duration};

/// The twin of a call that was no longer than this is first built in haste.
const SHORT_CALL: Duration = Duration::from_millis(2);
/// How long such a twin may run, before it is worth optimizing.
const IN_HASTE: Duration = Duration::from_millis(150);

/// A run that has been made, with no checks.
pub struct Checking<'a> {
    pub pool: &'a Pool,
    pub request: &'a Request,
    pub compilation: &'a Compilation,
    pub program: &'a Program,
    pub inputs: &'a RunRequest,
    /// How long the job took.
    pub took: Duration,
}

impl Checking<'_> {
    pub async fn judge(&self, turn: &mut Turn<'_>, ran: Ran) -> Result<Ran, PoolError> {
        let (Some(run), error) = ran else { return Ok(ran) };
        if !self.inputs.is_checked() {
            return Ok((Some(run), error));
        }
        if matches!(self.program.checks, Checks::Needless) {
            return Ok((Some(Run { checked: error.is_none(), ..run }), error));
        }
        let is_short = Duration::from_nanos(run.nanos.min) < SHORT_CALL;
        // Whoever has waited for a time-out should not wait for a second one.
        let has_time = self.took < self.pool.limits().time;
        let mut cause = None;
        for (is_optimized, _) in [(false, is_short), (true, has_time)].into_iter().filter(|it| it.1)
        {
            match Box::pin(self.run_twin(turn, is_optimized)).await? {
                (Some(Run { checked: true, stdout, stderr, .. }), Some(mut fault)) => {
                    // The twin knows the line, and the simulator knew the thread.
                    if let Some(own) = error.filter(|_| run.device == Device::SimulatedGpu) {
                        fault.message += &format!(" {}", own.message);
                    }
                    let Run { device, threads, .. } = run;
                    let stopped = Run { device, threads, stdout, stderr, ..Run::default() };
                    return Ok((Some(stopped), Some(fault)));
                }
                (Some(Run { checked: true, .. }), None) => {
                    return Ok((Some(Run { checked: error.is_none(), ..run }), error));
                }
                (_, why) => cause = why,
            }
        }
        let cause = cause.map(|why| why.message).unwrap_or_default();
        let warning =
            Diagnostic::warning(Kind::Unchecked, format!("The results are not checked. {cause}"));
        Ok((Some(run), error.or(Some(warning))))
    }

    async fn run_twin(&self, turn: &mut Turn<'_>, is_optimized: bool) -> Result<Ran, PoolError> {
        let twin = self.twin(turn, is_optimized).await?;
        let program = match &twin.program {
            Ok(program) => Arc::clone(program),
            Err(why) => {
                return Ok((
                    None,
                    why.reasons().iter().chain(&twin.trace.diagnostics).next().cloned(),
                ));
            }
        };
        let threads = self.inputs.threads.unwrap_or(turn.host().cores);
        let simulate = program.device.is_some();
        let run = RunRequest {
            repeat: None,
            whole_outputs: false,
            profile: false,
            simulate,
            ..self.inputs.clone()
        };
        let within = (!is_optimized).then_some(IN_HASTE);
        turn.run(Order { within, ..Job::Run { program, run, threads }.into() }).await
    }

    async fn twin(
        &self,
        turn: &mut Turn<'_>,
        is_optimized: bool,
    ) -> Result<Arc<Compilation>, PoolError> {
        let (subject, pipeline) =
            (Subject::of(self.request), self.compilation.trace.pipeline.clone());
        let twin = Twin { pipeline, has_kernels: self.program.device.is_some(), is_optimized };
        let key = subject.key(turn.host().processor, (&twin, &self.compilation.trace.tool))?;
        if let Some(cached) = self.pool.cache.get(&key) {
            return Ok(cached);
        }
        let order = subject.order(|it| Job::Compile(it, Goal::Twin(twin)));
        let built = turn.perform(order, &mut |_| ControlFlow::Continue(())).await?;
        let Outcome::Compiled(conclusion) = built else { return Err(PoolError::out_of_order()) };
        let finished = conclusion.finished;
        let twin = Arc::new(Compilation::new(Step::default()).conclude(*conclusion));
        if finished {
            self.pool.cache.insert(key, Arc::clone(&twin));
            self.pool.cache.run_pending_tasks();
        }
        Ok(twin)
    }
}
