//! This machine as a worker: its zygote, and the slots in which it runs jobs.

use crate::{
    PoolError, PoolOptions,
    compilation::Compilation,
    host::{Host, Need, Processor},
    invoking,
    order::{OnEvent, Order, Outcome},
    process::{JobProcess, ZygoteHandle},
    protocol::{Event, Goal, Job, Profile},
    rota::{Rota, Seat},
    supervisor::Supervisor,
    zygote::Setup,
};
use lowerdeck_api::{
    Request, Step, Target,
    workers::{Worker, WorkerState},
};
use lowerdeck_llvm::Cpu;
use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    io, mem,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU32, AtomicU64, Ordering::Relaxed},
    },
};

pub struct Machine {
    options: PoolOptions,
    pub host: Host,
    /// All but its counts.
    description: Worker,
    pub rota: Arc<Rota>,
    busy: AtomicU32,
    served: AtomicU64,
    /// The zygote, and the process that is kept ready.
    source: Mutex<Option<(ZygoteHandle, JobProcess)>>,
}

impl Machine {
    /// No process starts before the first job, or [`Self::check`].
    pub fn new(options: PoolOptions, card: Option<String>, name: Option<String>) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
        let Cpu { name: cpu, features, .. } = Cpu::host();
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one((&cpu, features));
        let host = Host { processor: Processor(hash), cores, has_card: card.is_some() };
        let name = name.or_else(|| std::fs::read_to_string("/proc/sys/kernel/hostname").ok());
        let description = Worker {
            id: uuid::Uuid::new_v4().simple().to_string(),
            name: name.unwrap_or_default().trim().into(),
            target: if host.has_card { Target::Gpu } else { Target::Cpu },
            cpu,
            cores,
            gpu: card,
            toolchain: lowerdeck_llvm::version(),
            version: env!("CARGO_PKG_VERSION").into(),
            slots: options.workers as u32,
            ..Worker::default()
        };
        Self {
            options,
            host,
            description,
            rota: Rota::new(options.workers),
            busy: AtomicU32::new(0),
            served: AtomicU64::new(0),
            source: Mutex::new(None),
        }
    }

    pub async fn describe(&self, state: WorkerState) -> Worker {
        let tools = self.options.toolchains.list(&self.options.limits).await;
        let (busy, jobs) = (self.busy.load(Relaxed), self.served.load(Relaxed));
        Worker { busy, jobs, state, tools, ..self.description.clone() }
    }

    /// Returns once a job process has started and confined itself.
    pub async fn check(&self) -> Result<(), PoolError> {
        self.ready_process(Profile::Cpu).await.map(drop)
    }

    pub fn slot(&self, seat: Seat) -> Slot<'_> {
        self.busy.fetch_add(1, Relaxed);
        Slot { machine: self, compiler: None, seat: seat.into() }
    }

    pub fn slots(&self) -> usize {
        self.options.workers
    }

    /// A zygote that has died is replaced.
    fn take_process(&self, profile: Profile) -> io::Result<JobProcess> {
        let PoolOptions { limits, warm_up, .. } = self.options;
        let max_event = limits.trace;
        let take = |(zygote, spare): &mut (ZygoteHandle, JobProcess)| {
            let is_rushed = profile == Profile::Cpu && self.busy.load(Relaxed) >= self.host.cores;
            let new =
                zygote.spawn(max_event, if is_rushed { Profile::CpuInHaste } else { profile })?;
            // A spare one for the card would hold its memory for nothing.
            io::Result::Ok(if profile == Profile::Cpu { mem::replace(spare, new) } else { new })
        };
        let mut source = self.source.lock().unwrap_or_else(PoisonError::into_inner);
        match source.as_mut().map(take) {
            Some(Err(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
                tracing::warn!("the zygote has died; starting another");
            }
            Some(taken) => return taken,
            None => {}
        }
        let zygote = ZygoteHandle::start(Setup { limits, warm_up, slots: self.slots() as u64 })?;
        let spare = zygote.spawn(max_event, Profile::Cpu)?;
        take(source.insert((zygote, spare)))
    }

    async fn ready_process(&self, profile: Profile) -> Result<JobProcess, PoolError> {
        let mut process = self.take_process(profile)?;
        let mut first = process.receive().await;
        // Something may have killed the spare while it waited.
        if process.has_ended() {
            process = self.take_process(profile)?;
            first = process.receive().await;
        }
        match first? {
            Event::Ready(confined) => confined.map(|()| process).map_err(PoolError::NoSandbox),
            _ => Err(io::Error::from(io::ErrorKind::InvalidData).into()),
        }
    }

    async fn supervisor(
        &self,
        profile: Profile,
        seat: &Arc<Seat>,
    ) -> Result<Supervisor<'_>, PoolError> {
        Ok(Supervisor::new(
            self.ready_process(profile).await?,
            &self.options.limits,
            self.options.toolchains,
            seat,
        ))
    }
}

/// Runs one job at a time.
pub struct Slot<'a> {
    machine: &'a Machine,
    /// The process that has just compiled a program goes on to run it, in what is left of its time.
    compiler: Option<Supervisor<'a>>,
    pub seat: Arc<Seat>,
}

impl<'a> Slot<'a> {
    pub fn host(&self) -> Host {
        self.machine.host
    }

    pub async fn perform(
        &mut self,
        Order { job, weights, within, patience, .. }: Order,
        on_event: OnEvent<'_>,
    ) -> Result<Outcome, PoolError> {
        let PoolOptions { limits, toolchains, .. } = &self.machine.options;
        let seat = &Arc::clone(&self.seat);
        seat.started().await;
        let supervisor = match (&job, self.compiler.take()) {
            (Job::ListPasses(name), _) => {
                return Ok(Outcome::Passes(seat.pinned(toolchains.passes(name, limits)).await));
            }
            (Job::Disassemble(file, chosen), _) => {
                return Ok(Outcome::Text(
                    seat.pinned(toolchains.text_of(file, chosen.as_deref(), limits)).await,
                ));
            }
            (Job::Invoke(invocation), _) => {
                return Ok(Outcome::Invoked(
                    seat.pinned(invoking::invoke(invocation, toolchains, limits)).await,
                ));
            }
            (Job::Run { program, run, .. }, _) if Need::of(program, run).card => {
                self.machine.supervisor(Profile::Card, seat).await?
            }
            (Job::Run { .. }, Some(compiler)) => compiler,
            _ => self.machine.supervisor(Profile::Cpu, seat).await?,
        };
        let mut supervisor = within.into_iter().fold(supervisor, Supervisor::within);
        supervisor.give(weights).await;
        Ok(match (job, patience) {
            (Job::Compile(request, goal), _) => {
                self.compile(supervisor, *request, goal, on_event).await?
            }
            (Job::Run { program, run, threads }, _) => {
                let (run, error) = supervisor.run(program, &run, threads).await;
                Outcome::Ran(run.map(Box::new), error)
            }
            (Job::Inquire(request, inquiry), Some(patience)) => {
                let on_answer = &mut |answer| on_event(Event::Answer(answer));
                let finished = supervisor.inquire(*request, inquiry, patience, on_answer).await;
                Outcome::Inquired { finished, printed: String::new() }
            }
            (Job::Inquire(request, inquiry), None) => {
                let (answer, printed) = supervisor.ask(*request, inquiry).await.unzip();
                let finished = answer.map(Event::Answer).map(on_event).is_some();
                Outcome::Inquired { finished, printed: printed.unwrap_or_default() }
            }
            _ => return Err(PoolError::out_of_order()),
        })
    }

    async fn compile(
        &mut self,
        mut supervisor: Supervisor<'a>,
        request: Request,
        goal: Goal,
        on_event: OnEvent<'_>,
    ) -> Result<Outcome, PoolError> {
        let source = lowerdeck_compiler::source_step(&request).map_err(PoolError::malformed)?;
        let mut compilation = Compilation::new(source);
        let on_step = &mut |step: &Step| {
            let step = Step { text: step.text.clone().filter(|_| step.changed), ..step.clone() };
            let _ = on_event(Event::Compiler(lowerdeck_compiler::Event::Step(Box::new(step))));
        };
        let finished = supervisor.compile(request, goal, &mut compilation, on_step).await;
        self.compiler = Some(supervisor);
        Ok(Outcome::Compiled(Box::new(compilation.conclusion(finished))))
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.machine.busy.fetch_sub(1, Relaxed);
        self.machine.served.fetch_add(1, Relaxed);
    }
}
