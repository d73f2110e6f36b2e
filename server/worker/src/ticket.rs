//! Takes one request from the queue to its trace: the cache, compiling, and the run.

use crate::{
    Found, Pool, PoolError,
    checking::Checking,
    compilation::Compilation,
    gpu::{add_occupancy, no_card},
    host::{Need, Processor},
    losses::Losses,
    mca,
    order::Outcome,
    pool::Place,
    protocol::{Event, Goal, Job},
    screening,
    subject::Subject,
    turn::Turn,
};
use lowerdeck_api::{Diagnostic, Kind, Request, Run, RunRequest, Status, Step, Target, Trace};
use lowerdeck_compiler::Stop;
use lowerdeck_runtime::Program;
use std::{collections::BTreeSet, ops::ControlFlow, sync::Arc, time::Instant};

/// A sound request, with a place in the queue.
pub struct Ticket {
    pool: Arc<Pool>,
    request: Arc<Request>,
    source: Step,
    seeks_fix: bool,
    _place: Place,
}

impl Pool {
    pub fn admit(self: &Arc<Self>, request: Arc<Request>) -> Result<Ticket, PoolError> {
        request.check().map_err(PoolError::Malformed)?;
        let source = lowerdeck_compiler::source_step(&request).map_err(PoolError::malformed)?;
        Ok(Ticket {
            pool: Arc::clone(self),
            request,
            source,
            seeks_fix: true,
            _place: self.place()?,
        })
    }
}

impl Ticket {
    /// For a request whose error nobody will read. The search for a fix may take seconds.
    pub fn without_fix(self) -> Self {
        Self { seeks_fix: false, ..self }
    }

    /// Gives a trace with every step's text and no id. Dropping the future ends the job.
    pub async fn execute(
        self,
        on_step: &mut (dyn FnMut(&Step) + Send),
    ) -> Result<Trace, PoolError> {
        Ok(self.build(on_step).await?.0)
    }

    /// As [`Self::execute`], with the machine code if the trace got that far.
    pub async fn build(
        self,
        on_step: &mut (dyn FnMut(&Step) + Send),
    ) -> Result<(Trace, Option<Arc<Program>>), PoolError> {
        let (pool, request) = (&*self.pool, &*self.request);
        let (shown, losses) = (Vec::new(), Losses::default());
        let mut build = Build { pool, request, on_step, shown, losses, has_compiled: false };
        build.show(0, &self.source);
        if let Some(error) = screening::refusal(request, pool.limits()) {
            return Ok((build.give_up(error), None));
        }
        let (compilation, run, late) = loop {
            let attempt = build.attempt().await;
            match build.losses.absorb(attempt) {
                Ok(None) => {}
                Ok(Some(done)) => break done,
                // A client that was told to try again would end more workers.
                Err(lost @ PoolError::Lost) => {
                    return Ok((
                        build.give_up(Diagnostic::error(Kind::Server, format!("{lost}."))),
                        None,
                    ));
                }
                Err(PoolError::NoTool(error)) => return Ok((build.give_up(*error), None)),
                Err(error) => return Err(error),
            }
        };

        let mut trace = Trace { cached: !build.has_compiled, run, ..compilation.trace.clone() };
        add_occupancy(&mut trace);
        // A worker that was lost may have made the steps that the client saw.
        trace.steps.iter_mut().zip(build.shown).for_each(|(step, seen)| step.micros = seen.micros);
        let step = Some(trace.steps.len() - 1);
        trace.diagnostics.extend(late.into_iter().map(|late| Diagnostic { step, ..late }));
        if trace.diagnostics.iter().any(Diagnostic::is_error) {
            trace.status = Status::Error;
            if self.seeks_fix {
                pool.add_advice(request, &compilation, &mut trace).await;
            }
        }
        Ok((trace, compilation.program.clone().ok()))
    }
}

/// The steps, the run, and what there is to say of the run.
type Built = (Arc<Compilation>, Option<Run>, Vec<Diagnostic>);

/// What lasts from one attempt at a request to the next.
struct Build<'a> {
    pool: &'a Pool,
    request: &'a Request,
    on_step: &'a mut (dyn FnMut(&Step) + Send),
    shown: Vec<Step>,
    losses: Losses,
    has_compiled: bool,
}

impl<'a> Build<'a> {
    /// The client sees each step once, however many workers make it.
    fn show(&mut self, index: usize, step: &Step) {
        if index == self.shown.len() {
            (self.on_step)(step);
            self.shown.push(step.clone());
        }
    }

    fn give_up(self, error: Diagnostic) -> Trace {
        let trace = Compilation::new(self.shown[0].clone()).trace;
        Trace { status: Status::Error, steps: self.shown, diagnostics: vec![error], ..trace }
    }

    async fn attempt(&mut self) -> Result<Built, PoolError> {
        let (pool, mut turn) = (self.pool, None);
        let mut processors: BTreeSet<_> = pool.hosts().iter().map(|host| host.processor).collect();
        // Where workers differ, the one that will run the code decides which steps are shown.
        if self.request.run.is_some() && processors.len() > 1 {
            processors = [turn.insert(self.first_turn().await?).host().processor].into();
        }
        loop {
            let (made_for, compilation) = self.compilation(&processors, &mut turn).await?;
            let Some(run) = &self.request.run else { return Ok((compilation, None, Vec::new())) };
            let (program, run) = match gate(self.request.target, run, &compilation) {
                Ok(runnable) => runnable,
                Err(stop) => return Ok((compilation, None, stop.reasons().to_vec())),
            };
            let need = Need::of(&program, &run);
            turn.take_if(|turn| !turn.can_run(&need));
            let turn = match &mut turn {
                Some(turn) => turn,
                None => match pool.turn(&need, &self.losses).await {
                    Err(PoolError::NoCard) => {
                        let cause = "no `lowerdeck worker --target gpu` is connected";
                        return Ok((compilation, None, vec![no_card(cause)]));
                    }
                    found => turn.insert(found?),
                },
            };
            let host = turn.host();
            if host.processor != made_for {
                processors = [host.processor].into();
                continue;
            }
            let (threads, start) = (run.threads.unwrap_or(host.cores), Instant::now());
            let job = Job::Run { program: Arc::clone(&program), threads, run: run.clone() };
            let ran = turn.run(job.into()).await?;
            let (request, took) = (self.request, start.elapsed());
            let checking = Checking {
                pool,
                request,
                compilation: &compilation,
                program: &program,
                inputs: &run,
                took,
            };
            let (mut ran, error) = checking.judge(turn, ran).await?;
            if let Some(ran) = &mut ran {
                ran.work = lowerdeck_runtime::work_of(&program, &run, ran);
                if let Some(samples) = ran.profile.take() {
                    let placed = turn.place_samples(request, &compilation.trace, samples).await?;
                    ran.profile =
                        mca::judged(placed, &compilation.trace, &program.cpu, pool.limits()).await;
                }
            }
            return Ok((compilation, ran, error.into_iter().collect()));
        }
    }

    /// What is likely to need a card is best compiled beside it.
    async fn first_turn(&mut self) -> Result<Turn<'a>, PoolError> {
        let Request { target, run, .. } = self.request;
        let wants_card = *target == Target::Gpu && run.as_ref().is_some_and(|run| !run.simulate);
        let need = Need::for_request(self.request);
        if wants_card && self.pool.hosts().iter().any(|host| host.has_card) {
            match self.pool.turn(&Need { card: true, ..need.clone() }, &self.losses).await {
                Err(PoolError::NoCard | PoolError::NoTool(_)) => {}
                found => return found,
            }
        }
        self.pool.turn(&need, &self.losses).await
    }

    /// From the cache, if that has it for one of these processors. Otherwise it takes a turn.
    async fn compilation(
        &mut self,
        processors: &BTreeSet<Processor>,
        turn: &mut Option<Turn<'a>>,
    ) -> Result<(Processor, Arc<Compilation>), PoolError> {
        let (cache, subject) = (&self.pool.cache, Subject::of(self.request));
        let mut key = subject.key(Processor(0), self.pool.builds_for(&subject.request).await)?;
        for &processor in processors {
            key.0 = processor;
            if let Some(cached) = cache.get(&key) {
                cached.trace.steps.iter().zip(0..).for_each(|(step, at)| self.show(at, step));
                return Ok((processor, cached));
            }
        }
        let turn = match turn {
            Some(turn) => turn,
            None => turn.insert(self.first_turn().await?),
        };
        let (compilation, is_settled) = self.compile(subject, turn).await?.into_parts();
        let (processor, compilation) = (turn.host().processor, Arc::new(compilation));
        if is_settled {
            cache.insert((processor, key.1, key.2), Arc::clone(&compilation));
            // Left to itself, the cache would stay over its size for a while.
            cache.run_pending_tasks();
        }
        Ok((processor, compilation))
    }

    async fn compile(
        &mut self,
        subject: Subject,
        turn: &mut Turn<'_>,
    ) -> Result<Found<Compilation>, PoolError> {
        self.has_compiled = true;
        let (rehearsal, is_settled) = turn.rehearse(&subject).await?.into_parts();
        let mut compilation = Compilation::new(self.shown[0].clone());
        let on_event = &mut |event| {
            let index = compilation.trace.steps.len();
            // The worker has held the trace to its limit.
            if let Event::Compiler(event) = event
                && let Ok(Some(step)) = compilation.take_in(event, u64::MAX)
            {
                self.show(index, step);
            }
            ControlFlow::Continue(())
        };
        let order = subject.order(|it| Job::Compile(it, Goal::Trace(rehearsal)));
        let Outcome::Compiled(conclusion) = turn.perform(order, on_event).await? else {
            return Err(PoolError::out_of_order());
        };
        let is_settled = is_settled && conclusion.finished;
        Ok(Found::new(compilation.conclude(*conclusion), is_settled))
    }
}

/// What to run, and how.
fn gate(
    target: Target,
    run: &RunRequest,
    compilation: &Compilation,
) -> Result<(Arc<Program>, RunRequest), Stop> {
    let program = compilation.program.clone()?;
    if let Some(obstacle) = &program.obstacle {
        return Err(Diagnostic::error(Kind::CannotRun, obstacle).into());
    }
    let has_kernels = program.device.is_some();
    if run.simulate && !has_kernels && target == Target::Cpu {
        let message = "`simulate` stands in for a GPU, and this code is for a CPU.";
        return Err(Diagnostic::bad_setting("run.simulate", message).into());
    }
    if run.profile && has_kernels {
        let message = "`profile` samples a CPU's code, and this code launches kernels on a GPU.";
        return Err(Diagnostic::bad_setting("run.profile", message).into());
    }
    // The samples are taken after the timed calls.
    let repeat = if run.profile { run.repeat.max(Some(10)) } else { run.repeat };
    Ok((program, RunRequest { simulate: run.simulate && has_kernels, repeat, ..run.clone() }))
}
