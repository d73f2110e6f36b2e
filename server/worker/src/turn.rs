//! A request's turn on a worker, which is the same whether that is this machine or another.

use crate::{
    PoolError,
    compilation::Conclusion,
    machine::Slot,
    nats::Lease,
    protocol::{Event, Job, Message},
};
use bytes::Bytes;
use lowerdeck_api::{Diagnostic, Run, RunRequest};
use lowerdeck_runtime::Program;
use serde::{Deserialize, Serialize};
use std::{ops::ControlFlow, time::Duration};
use tokio::time::Instant;

/// How many workers one job may lose. It may be what ends them.
pub const MAX_LOSSES: u32 = 3;
/// How long a job that is under way waits for a worker, or NATS, to come back.
pub const GRACE: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    AnyWorker,
    Card,
}

impl Need {
    pub fn of(program: &Program, run: &RunRequest) -> Self {
        if program.device.is_some() && !run.simulate { Self::Card } else { Self::AnyWorker }
    }
}

/// What the pool must know of the machine that has its job.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Host {
    pub processor: Processor,
    pub cores: u32,
    pub has_card: bool,
}

/// A hash of a CPU's name and features. Code that was made for one may not run on another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Processor(pub u64);

impl Message for Host {}

impl Host {
    pub fn meets(&self, need: Need) -> bool {
        need == Need::AnyWorker || self.has_card
    }
}

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub job: Job,
    /// A time that is shorter than the worker's limit.
    pub within: Option<Duration>,
    /// For an inquiry with many answers: how long each may take.
    pub patience: Option<Duration>,
}

impl Message for Order {
    fn payloads(&mut self) -> Vec<&mut Bytes> {
        self.job.payloads()
    }
}

impl From<Job> for Order {
    fn from(job: Job) -> Self {
        Self { job, within: None, patience: None }
    }
}

/// How a job ended, as its supervisor saw it.
#[derive(Serialize, Deserialize)]
pub enum Outcome {
    Compiled(Box<Conclusion>),
    Ran(Option<Box<Run>>, Option<Diagnostic>),
    Inquired { finished: bool, printed: String },
}

/// The run, if the program started, and what there is to say of it.
pub type Ran = (Option<Run>, Option<Diagnostic>);

/// Gets a job's steps and answers. After a break, the turn is good for nothing more.
pub type OnEvent<'a> = &'a mut (dyn FnMut(Event) -> ControlFlow<()> + Send);

/// Dropping it ends the job that it is at.
pub enum Turn<'a> {
    Here(Box<Slot<'a>>),
    Away(Lease),
}

impl Turn<'_> {
    pub fn host(&self) -> Host {
        match self {
            Self::Here(slot) => slot.host(),
            Self::Away(lease) => lease.host,
        }
    }

    pub fn meets(&self, need: Need) -> bool {
        match self {
            // There is no other worker to try, and a job that finds no card says why.
            Self::Here(_) => true,
            Self::Away(lease) => lease.host.meets(need),
        }
    }

    pub async fn perform(
        &mut self,
        order: Order,
        on_event: OnEvent<'_>,
    ) -> Result<Outcome, PoolError> {
        match self {
            Self::Here(slot) => slot.perform(order, on_event).await,
            Self::Away(lease) => lease.perform(order, on_event).await,
        }
    }

    /// For an order to run a program.
    pub async fn run(&mut self, order: Order) -> Result<Ran, PoolError> {
        match self.perform(order, &mut |_| ControlFlow::Continue(())).await? {
            Outcome::Ran(run, error) => Ok((run.map(|run| *run), error)),
            _ => Err(PoolError::out_of_order()),
        }
    }
}

/// The workers that one piece of work has lost.
#[derive(Default)]
pub struct Losses {
    count: u32,
    /// Until then, to have no worker is no reason to give up.
    pub grace: Option<Instant>,
}

impl Losses {
    /// Gives nothing if the work should be done again on another worker.
    pub fn absorb<T>(&mut self, result: Result<T, PoolError>) -> Result<Option<T>, PoolError> {
        match result {
            Err(PoolError::Lost) if self.count + 1 < MAX_LOSSES => {
                tracing::warn!("a job has lost its worker, and goes back to the queue");
                (self.count, self.grace) = (self.count + 1, Some(Instant::now() + GRACE));
                Ok(None)
            }
            result => result.map(Some),
        }
    }
}
