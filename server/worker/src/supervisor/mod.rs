//! Takes one job process through its work, and holds it to its time.

mod clock;

use crate::{
    Limits,
    compilation::Compilation,
    ending::Ending,
    gpu::{self, Card},
    process::JobProcess,
    protocol::{Event, Goal, Job},
    rota::{MOMENT, Seat},
    symbols,
    toolchains::{self, Toolchains},
};
use clock::Deadline;
use lowerdeck_api::{Device, Diagnostic, Request, Run, RunRequest, Step, Tensor};
use lowerdeck_compiler::{Answer, Inquiry};
use lowerdeck_runtime::Program;
use lowerdeck_text::backtrace;
use std::{io, ops::ControlFlow, sync::Arc, time::Duration};

pub struct Supervisor<'a> {
    process: JobProcess,
    limits: &'a Limits,
    toolchains: &'a Toolchains,
    deadline: Deadline,
}

impl<'a> Supervisor<'a> {
    /// The job's time starts now.
    pub fn new(
        process: JobProcess,
        limits: &'a Limits,
        toolchains: &'a Toolchains,
        seat: &Arc<Seat>,
    ) -> Self {
        seat.attach(process.remote());
        Self { process, limits, toolchains, deadline: Deadline::after(limits.time, seat) }
    }

    /// Before a compile or an inquiry. If the process has died, that says how.
    pub async fn give(&mut self, weights: Vec<bytes::Bytes>) {
        if !weights.is_empty() {
            drop(self.send(Job::Weights(weights)).await);
        }
    }

    async fn send(&mut self, job: Job) -> Result<(), Ending> {
        if let Job::Compile(request, _) | Job::Inquire(request, _) = &job
            && let Some(pdl) =
                self.with_a_tool(crate::pdll::translate(request, self.limits)).await??
        {
            drop(self.deadline.bound(self.process.send(Job::Patterns(pdl))).await?);
        }
        if let Job::Compile(request, _) | Job::Inquire(request, _) = &job {
            let for_provenance =
                matches!(job, Job::Inquire(_, Inquiry::Lineage(_) | Inquiry::Profile(..)));
            let visit =
                Box::pin(toolchains::visit(request, for_provenance, self.toolchains, self.limits));
            if let Some(visit) = self.with_a_tool(visit).await?.map_err(Ending::Failed)? {
                drop(self.deadline.bound(self.process.send(Job::Visit(visit))).await?);
            }
        }
        // If the process has died, the next event says how.
        self.deadline.bound(self.process.send(job)).await.map(drop)
    }

    async fn with_a_tool<T>(&self, work: impl Future<Output = T>) -> Result<T, Ending> {
        self.deadline.seat.pinned(self.deadline.bound(work)).await
    }

    async fn receive(&mut self) -> Result<Event, Ending> {
        match self.deadline.bound(self.process.receive()).await? {
            Ok(Event::Failed(error)) if error.is_error() => Err(Ending::Failed(error)),
            Ok(Event::Caught(error)) if error.is_error() => Err(Ending::Caught(error)),
            Ok(Event::Forbidden(call)) => Err(Ending::Forbidden(call)),
            Ok(event) => Ok(event),
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => Err(Ending::TraceTooLarge),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => Err(Ending::Broken),
            Err(_) => Err(self
                .deadline
                .bound(self.process.exit())
                .await?
                .map_or(Ending::Orphaned, Ending::Exited)),
        }
    }

    /// Says whether the compiler finished. If it did not, another try might end differently.
    pub async fn compile(
        &mut self,
        request: Request,
        goal: Goal,
        compilation: &mut Compilation,
        on_step: &mut (dyn FnMut(&Step) + Send),
    ) -> bool {
        let ended = self.follow_compiler(request, goal, compilation, on_step).await.err();
        let (backtrace, said) = backtrace::split(&self.process.stderr.take());
        let printed = self.process.stdout.take() + &said;
        let finished = ended.is_none();
        compilation.timed_out = matches!(ended, Some(Ending::OutOfTime));
        let who =
            compilation.activity.as_ref().map_or("The compiler".into(), |name| format!("`{name}`"));
        let error = ended.map(|ending| ending.describe(&who, &printed, self.limits));
        let facts = (compilation.activity.clone(), symbols::named(backtrace).await);
        let error = error.map(|it| it.with_facts(|it| (it.pass, it.backtrace) = facts));
        let in_rewrites = compilation.activity.as_deref() == Some(lowerdeck_api::Rewrites::PASS);
        let error = error.map(|error| if in_rewrites { error.of_the_rewrites() } else { error });
        let step = Some(compilation.trace.steps.len());
        let diagnostics = &mut compilation.trace.diagnostics;
        diagnostics.extend(error.map(|error| Diagnostic { step, ..error }));
        if !printed.trim().is_empty() {
            diagnostics
                .push(Diagnostic::note(format!("The compiler printed:\n{}", printed.trim_end())));
        }
        let seat = Arc::clone(&self.deadline.seat);
        finished
            && self
                .deadline
                .pause(seat.pinned(gpu::assemble(&mut compilation.trace, self.limits)))
                .await
    }

    async fn follow_compiler(
        &mut self,
        request: Request,
        goal: Goal,
        compilation: &mut Compilation,
        on_step: &mut (dyn FnMut(&Step) + Send),
    ) -> Result<(), Ending> {
        self.send(Job::Compile(Box::new(request), goal)).await?;
        loop {
            match self.receive().await? {
                Event::Compiler(event) => compilation
                    .take_in(event, self.limits.trace)?
                    .into_iter()
                    .for_each(&mut *on_step),
                Event::Compiled(outcome) => {
                    compilation.program = outcome.map(Arc::new);
                    return Ok(());
                }
                _ => return Err(Ending::Broken),
            }
        }
    }

    /// Says whether the job gave all its answers. It has `patience` for each of them.
    pub async fn inquire(
        &mut self,
        request: Request,
        inquiry: Inquiry,
        patience: Duration,
        on_answer: &mut (dyn FnMut(Answer) -> ControlFlow<()> + Send),
    ) -> bool {
        if self.send(Job::Inquire(Box::new(request), inquiry)).await.is_err() {
            return false;
        }
        // It has to parse and replay before its first answer.
        let mut received = self.receive().await;
        loop {
            let Ok(Event::Answer(answer)) = received else {
                return matches!(received, Ok(Event::Answered));
            };
            if on_answer(answer).is_break() {
                return false;
            }
            let soon = Deadline::after(patience, &self.deadline.seat);
            received = soon.bound(self.receive()).await.flatten();
        }
    }

    /// The one answer to an inquiry, and what the job printed.
    pub async fn ask(mut self, request: Request, inquiry: Inquiry) -> Option<(Answer, String)> {
        let mut first = None;
        let keep = &mut |answer| {
            first = Some(answer);
            ControlFlow::Break(())
        };
        self.inquire(request, inquiry, Duration::ZERO, keep).await;
        Some((first?, self.process.stdout.take()))
    }

    /// The job has no more than this from now.
    pub fn within(self, time: Duration) -> Self {
        Self { deadline: Deadline::after(time.min(self.limits.time), &self.deadline.seat), ..self }
    }

    /// The card of a process with that profile. An error is a clause.
    pub async fn card(&mut self) -> Result<Card, String> {
        let ending = match self.receive().await {
            Ok(Event::Card(card)) => return card,
            received => received.err().unwrap_or(Ending::Broken),
        };
        let error = ending.describe("the driver", &self.process.stderr.take(), self.limits);
        Err(error.message.trim_end_matches('.').into())
    }

    /// Gives no run if the program never started. To run on a card, the process needs that profile.
    /// A twin's run is `checked` if it came to a verdict, either way.
    pub async fn run(
        mut self,
        program: Arc<Program>,
        request: &RunRequest,
        cores: u32,
    ) -> (Option<Run>, Option<Diagnostic>) {
        let (mut run, is_twin) = (None, program.is_twin());
        let (device, mut card) = (program.device_for(request), None);
        if device == Device::Gpu {
            match self.card().await {
                Ok(found) => card = Some(found.name),
                Err(cause) => return (None, Some(gpu::no_card(&cause))),
            }
        }
        let job =
            Job::Run { program, run: request.clone(), threads: request.threads.unwrap_or(cores) };
        let ended = self.follow_program(job, request.repeat.unwrap_or(1), &mut run).await.err();
        let (stdout, stderr) = (self.process.stdout.take(), self.process.stderr.take());
        let checked = is_twin && matches!(ended, None | Some(Ending::Caught(_)));
        let who = match (is_twin, &run) {
            (true, _) => "The checked call",
            (false, Some(_)) => "The program",
            (false, None) => "Loading the program",
        };
        let mut error = ended.map(|ending| ending.describe(who, &stderr, self.limits));
        // The linker prints its reasons, and there is no run to carry them.
        if let Some(error) = error.as_mut().filter(|_| run.is_none() && !stderr.is_empty()) {
            error.message = format!("{}\n{}", error.message, stderr.trim_end());
        }
        let threads = request.threads.unwrap_or(cores);
        let finish = |run: Run| {
            let gpu = run.gpu.filter(|_| device != Device::Cpu).map(|run| gpu::label(run, card));
            Run { device, stdout, stderr, checked, threads, gpu, ..run }
        };
        (run.map(finish), error)
    }

    async fn follow_program(
        &mut self,
        job: Job,
        repeat: u32,
        run: &mut Option<Run>,
    ) -> Result<(), Ending> {
        self.send(job).await?;
        let Event::Calling = self.receive().await? else { return Err(Ending::Broken) };
        let (run, stops) = (run.insert(Run::default()), self.deadline.seat.stops());
        let Event::Ran { outputs, written, nanos, gpu } = self.receive().await? else {
            return Err(Ending::Broken);
        };
        let mut tensors = outputs.iter().chain(written.iter().map(|argument| &argument.tensor));
        if !(tensors.all(Tensor::is_sound) && gpu.iter().all(gpu::is_sound)) {
            return Err(Ending::Broken);
        }
        let crowded = self.deadline.seat.stops() > stops;
        *run = Run { outputs, written, nanos, gpu, calls: 1, crowded, ..Run::default() };

        // A time of zero means that the program ended itself.
        let (first, budget) = (Duration::from_nanos(nanos.min), self.limits.timing());
        if repeat > 1 && !first.is_zero() && first < budget {
            let (Event::Timed { nanos, calls, profile }, is_quiet) =
                self.time(first, budget).await?
            else {
                return Err(Ending::Broken);
            };
            run.crowded = !is_quiet;
            (run.nanos, run.calls, run.profile) = (nanos, calls, profile.map(|it| *it));
        }
        Ok(())
    }

    /// Also says whether the other jobs were stopped throughout. Beside any, the calls are cut short
    /// to fit in the moment for which they may be.
    async fn time(&mut self, first: Duration, budget: Duration) -> Result<(Event, bool), Ending> {
        let seat = Arc::clone(&self.deadline.seat);
        let (quiet, brief) = (self.deadline.pause(seat.hush()).await, MOMENT * 3 / 5);
        let quiet = quiet.filter(|it| it.is_alone || first < brief);
        let budget =
            if quiet.as_ref().is_some_and(|it| it.is_alone) { budget } else { budget.min(brief) };
        self.send(Job::Time(budget)).await?;
        // A program that goes on must not keep its slot for good.
        match tokio::time::timeout(budget + MOMENT, self.receive()).await {
            Ok(event) => Ok((event?, quiet.is_some_and(|it| it.has_lasted()))),
            Err(_) => {
                let was_quiet = quiet.is_some_and(|it| it.has_lasted());
                Ok((self.receive().await?, was_quiet))
            }
        }
    }
}
