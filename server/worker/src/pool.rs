//! Admits requests, keeps the cache, and finds each request a worker.

use crate::{
    Limits, PoolError, PoolOptions,
    client::Client,
    compilation::{self, Cache},
    gpu,
    host::{Host, Need},
    losses::Losses,
    machine::Machine,
    nats::{Fleet, Nats},
    turn::Turn,
};
use lowerdeck_api::{
    Request, Target, Toolchain,
    workers::{Worker, WorkerList, WorkerState},
};
use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, Mutex, PoisonError},
};
use tokio::sync::OnceCell;

enum Workers {
    Here(Box<Machine>),
    Away(Box<Fleet>),
}

pub struct Pool {
    options: PoolOptions,
    workers: Workers,
    /// The name of this machine's own, once someone has asked.
    card: OnceCell<Option<String>>,
    admitted: Admitted,
    pub(crate) cache: Cache,
}

/// How many requests each person has that run or wait.
type Admitted = Arc<Mutex<HashMap<u64, usize>>>;

/// A place in the queue.
pub(crate) struct Place(Admitted, u64);

impl Drop for Place {
    fn drop(&mut self) {
        let mut admitted = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        admitted.entry(self.1).and_modify(|it| *it -= 1);
        admitted.retain(|_, count| *count > 0);
    }
}

impl Pool {
    /// Runs jobs on this machine. No process starts before the first job, or [`Self::check`].
    pub fn new(options: PoolOptions) -> Arc<Self> {
        let machine = Machine::new(options, None, None);
        Self::with(options, Workers::Here(Box::new(machine)))
    }

    /// Leaves every job to the workers on this NATS.
    pub async fn over_nats(options: PoolOptions, nats: Nats) -> Result<Arc<Self>, PoolError> {
        Ok(Self::with(options, Workers::Away(Box::new(Fleet::find(nats).await?))))
    }

    fn with(options: PoolOptions, workers: Workers) -> Arc<Self> {
        let cache = compilation::cache(options.cache_bytes);
        Arc::new(Self { options, workers, card: OnceCell::new(), admitted: Arc::default(), cache })
    }

    /// Returns once a job process has started and confined itself, if this machine runs any.
    pub async fn check(&self) -> Result<(), PoolError> {
        match &self.workers {
            Workers::Here(machine) => machine.check().await,
            Workers::Away(_) => Ok(()),
        }
    }

    pub async fn workers(&self) -> WorkerList {
        match &self.workers {
            Workers::Here(machine) => {
                let probe = async || Some(gpu::card(self.limits()).await.ok()?.name);
                let gpu = self.card.get_or_init(probe).await.clone();
                let target = if gpu.is_some() { Target::Gpu } else { Target::Cpu };
                let own = Worker { gpu, target, ..machine.describe(WorkerState::Ready).await };
                WorkerList { workers: vec![own], ..WorkerList::default() }
            }
            Workers::Away(fleet) => fleet.list().await,
        }
    }

    pub(crate) fn place(&self) -> Result<Place, PoolError> {
        let slots = match &self.workers {
            Workers::Here(_) => self.options.workers,
            // To have no worker is another matter than a full queue.
            Workers::Away(fleet) => fleet.slots().max(1),
        };
        let (person, queue) = (Client::current().person, self.options.queue);
        let mut admitted = self.admitted.lock().unwrap_or_else(PoisonError::into_inner);
        // Whoever has filled the queue must not keep out those who have nothing in it.
        let room = slots + if admitted.contains_key(&person) { queue } else { 2 * queue };
        (admitted.values().sum::<usize>() < room).then_some(()).ok_or(PoolError::Busy)?;
        *admitted.entry(person).or_default() += 1;
        Ok(Place(Arc::clone(&self.admitted), person))
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.options.limits
    }

    /// Those of the workers that take jobs now.
    pub(crate) fn hosts(&self) -> Vec<Host> {
        match &self.workers {
            Workers::Here(machine) => vec![machine.host],
            Workers::Away(fleet) => fleet.hosts(),
        }
    }

    /// Those that the workers offer.
    pub(crate) async fn tools(&self) -> Vec<Toolchain> {
        match &self.workers {
            Workers::Here(_) => self.options.toolchains.list(self.limits()).await,
            Workers::Away(fleet) => fleet.tools(),
        }
    }

    /// The builds of the tool that a request needs. What another build made is of no use to it.
    pub(crate) async fn builds_for(&self, request: &Request) -> BTreeSet<Toolchain> {
        let Some(name) = lowerdeck_compiler::toolchain_of(request) else { return BTreeSet::new() };
        match &self.workers {
            Workers::Here(_) => {
                self.options.toolchains.describe(&name, self.limits()).await.into_iter().collect()
            }
            Workers::Away(fleet) => {
                fleet.tools().into_iter().filter(|it| it.name == name).collect()
            }
        }
    }

    /// Waits for a worker to have room.
    pub(crate) async fn turn(&self, need: &Need, losses: &Losses) -> Result<Turn<'_>, PoolError> {
        match &self.workers {
            Workers::Here(machine) => {
                let seat = machine.rota.enter(Client::current());
                seat.started().await;
                Ok(Turn::Here(Box::new(machine.slot(seat))))
            }
            Workers::Away(fleet) => fleet.lease(need, losses.grace).await.map(Turn::Away),
        }
    }
}
