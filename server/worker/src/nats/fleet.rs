//! The server's side: it offers a job until a worker takes it, or it is plain that none will.

use super::{
    Nats,
    connection::State,
    line::{Door, Line, Lost},
    queue::{self, Lane},
    roster::Roster,
    waiting::Waiting,
    worker::Report,
};
use crate::{
    PoolError,
    client::Client,
    host::{Host, Need},
    losses::GRACE,
    order::{OnEvent, Order, Outcome},
    toolchains,
};
use async_nats::Subject;
use lowerdeck_api::{Target, Toolchain, workers::WorkerList};
use std::{collections::BTreeSet, sync::Arc, time::Duration};
use tokio::time::{Instant, sleep, timeout_at};

/// How long a job waits before the server asks whether its workers are still there, and between
/// such questions. A worker with room takes a job long before.
const FIRST_DOUBT: Duration = Duration::from_millis(100);
const BETWEEN_DOUBTS: Duration = Duration::from_millis(500);
/// How long all may take to connect again once NATS is back.
const SETTLING: Duration = Duration::from_millis(1500);

pub struct Fleet {
    nats: Nats,
    roster: Arc<Roster>,
    waiting: Waiting,
}

impl Fleet {
    pub async fn find(nats: Nats) -> Result<Self, PoolError> {
        Ok(Self {
            roster: Roster::keep(nats.client.clone()).await?,
            nats,
            waiting: Waiting::default(),
        })
    }

    pub async fn list(&self) -> WorkerList {
        if self.nats.state() == State::Down {
            let problem = Some(PoolError::NoNats.to_string());
            return WorkerList { workers: Vec::new(), nats: true, problem };
        }
        self.roster.refresh().await;
        let mut workers = self.roster.all();
        workers.sort_by(|a, b| (&a.name, &a.id).cmp(&(&b.name, &b.id)));
        WorkerList { workers, nats: true, problem: None }
    }

    pub fn hosts(&self) -> Vec<Host> {
        self.roster.ready(|it| it.host)
    }

    pub fn tools(&self) -> Vec<Toolchain> {
        self.roster.ready(|it| it.worker.tools.clone()).concat()
    }

    pub fn slots(&self) -> usize {
        self.roster.ready(|it| it.worker.slots as usize).into_iter().sum()
    }

    /// To have no worker is an error at once, or else from the end of the `grace`.
    pub async fn lease(&self, need: &Need, grace: Option<Instant>) -> Result<Lease, PoolError> {
        let _wait = self.waiting.join(Client::current());
        loop {
            self.await_nats(grace).await?;
            let mut door = Door::open(&self.nats.client).await.map_err(|Lost| PoolError::NoNats)?;
            let address = door.address.clone();
            let caller = tokio::select! {
                biased;
                Some(caller) = door.caller() => caller,
                error = self.keep_offering(need, &address, grace) => return Err(error),
            };
            let mut line = door.connect(caller);
            if let Ok(host) = line.receive().await {
                return Ok(Lease { line, host });
            }
        }
    }

    /// Meanwhile the client only gathers what it is told to send, and in the end has no more room.
    async fn await_nats(&self, grace: Option<Instant>) -> Result<(), PoolError> {
        let (mut state, soon) = (self.nats.state.clone(), Instant::now() + SETTLING);
        let back = state.wait_for(|state| *state != State::Down);
        timeout_at(grace.unwrap_or(soon), back).await.map(drop).map_err(|_| PoolError::NoNats)
    }

    async fn keep_offering(
        &self,
        need: &Need,
        door: &Subject,
        grace: Option<Instant>,
    ) -> PoolError {
        let settled = match self.nats.state() {
            State::Restored(at) => Some(at + SETTLING),
            State::First | State::Down => None,
        };
        let (mut grace, mut offered, mut has_waited) = (grace.max(settled), None, false);
        let mut failing = None;
        if self.queue_for(need).is_err() {
            self.refresh().await;
        }
        loop {
            let state = self.nats.state();
            match self.queue_for(need) {
                Ok(lane) => {
                    // NATS may have restarted, and lost the queue.
                    let stands =
                        offered.as_ref().is_some_and(|(to, then, at): &(Lane, State, Instant)| {
                            (to, *then) == (&lane, state) && at.elapsed() < queue::RENEWAL
                        });
                    if !stands {
                        match queue::offer(&self.nats, &lane, door).await {
                            Ok(()) => {
                                (offered, failing) = (Some((lane, state, Instant::now())), None)
                            }
                            Err(cause)
                                if failing.get_or_insert(Instant::now()).elapsed()
                                    > queue::patience(&self.nats) =>
                            {
                                return PoolError::NoQueue(cause.to_string());
                            }
                            Err(_) => {}
                        }
                    }
                    if has_waited {
                        grace = Some(Instant::now() + GRACE);
                    }
                }
                Err(error) if grace.is_none_or(|end| Instant::now() >= end) => return error,
                Err(_) => {}
            }
            sleep(if has_waited { BETWEEN_DOUBTS } else { FIRST_DOUBT }).await;
            has_waited = true;
            self.refresh().await;
        }
    }

    async fn refresh(&self) {
        if self.nats.state() != State::Down {
            self.roster.refresh().await;
        }
    }

    /// A card's worker is kept for the jobs that need it, unless there is no other.
    fn queue_for(&self, need: &Need) -> Result<Lane, PoolError> {
        if self.nats.state() == State::Down {
            return Err(PoolError::NoNats);
        }
        let mut able = self.roster.ready(|it| it.worker.clone());
        able.retain(|it| it.target == Target::Gpu || !need.card);
        if able.is_empty() {
            return Err(if need.card { PoolError::NoCard } else { PoolError::NoWorker });
        }
        able.retain(|it| {
            need.tool.iter().all(|name| it.tools.iter().any(|tool| tool.name == *name))
        });
        let best = able
            .iter()
            .min_by_key(|it| (it.target == Target::Gpu, it.busy >= it.slots, it.tools.len()));
        best.map(Lane::of).ok_or_else(|| {
            let names: BTreeSet<_> = self.tools().into_iter().map(|it| it.name).collect();
            let name = need.tool.as_deref().unwrap_or_default();
            PoolError::NoTool(Box::new(toolchains::missing(name, names.iter().map(String::as_str))))
        })
    }
}

/// A slot on a worker. Dropping it ends the job there.
pub struct Lease {
    line: Line,
    pub host: Host,
}

impl Lease {
    pub async fn perform(
        &mut self,
        order: Order,
        on_event: OnEvent<'_>,
    ) -> Result<Outcome, PoolError> {
        self.line.send(order);
        loop {
            let Report { events, outcome } =
                self.line.receive().await.map_err(|Lost| PoolError::Lost)?;
            if events.into_iter().try_for_each(&mut *on_event).is_break() {
                return Ok(Outcome::Inquired { finished: false, printed: String::new() });
            }
            if let Some(outcome) = outcome {
                return Ok(outcome);
            }
        }
    }
}
