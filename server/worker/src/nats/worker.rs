//! The worker's side: it takes an offer whenever it has room, and does what that server orders.

use super::{
    Nats, NatsError,
    connection::State,
    line::{Door, Line, Lost},
    queue::{Lane, Queue},
    roster::{ANNOUNCEMENTS, Announcement, BETWEEN_ANNOUNCEMENTS, CALL_TO_ALL, call_to},
};
use crate::{
    PoolError, PoolOptions,
    client::Client,
    gpu::Card,
    machine::{Machine, Slot},
    order::{Order, Outcome},
    protocol::{self, Event},
    rota::Seat,
};
use async_nats::{Subject, jetstream::Message};
use bytes::Bytes;
use futures_util::{Stream, StreamExt, stream::select};
use lowerdeck_api::{Tensor, Toolchain, workers::WorkerState};
use serde::{Deserialize, Serialize};
use std::{
    iter, mem,
    ops::ControlFlow::{Break, Continue},
    sync::Arc,
    time::Duration,
};
use tokio::{
    sync::{Notify, mpsc::unbounded_channel},
    time::{interval, sleep, timeout},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

/// How often a worker with no free slot looks for an offer that is left over.
const BETWEEN_LOOKS: Duration = Duration::from_millis(40);
/// For each slot, it has at most so many jobs that run or are stopped.
const MAX_WAITING: usize = 16;
const BETWEEN_OPENINGS: Duration = Duration::from_millis(500);
/// A message costs three processes more than a small pass costs one, so events travel together.
const BETWEEN_REPORTS: Duration = Duration::from_millis(20);

/// What a worker sends for an order, after it has begun the line with its `Host`.
#[derive(Serialize, Deserialize)]
pub(super) struct Report {
    pub events: Vec<Event>,
    /// In the last one.
    pub outcome: Option<Outcome>,
}

impl protocol::Message for Report {
    fn payloads(&mut self) -> Vec<&mut Bytes> {
        let Some(Outcome::Ran(Some(run), ..)) = &mut self.outcome else { return Vec::new() };
        run.tensors_mut().filter_map(Tensor::payload).collect()
    }
}

pub struct Worker {
    nats: Nats,
    machine: Machine,
    id: String,
    /// By the tools that it had at its start. It announces no others.
    lane: Lane,
    tools: Vec<String>,
    leaving: CancellationToken,
    leases: TaskTracker,
    freed: Notify,
}

impl Worker {
    /// With a card, it is a GPU worker. Returns once a job process has started and confined itself.
    pub async fn new(
        nats: Nats,
        options: PoolOptions,
        card: Option<Card>,
        name: Option<String>,
    ) -> Result<Arc<Self>, PoolError> {
        let machine = Machine::new(options, card.map(|card| card.name), name);
        let first = machine.describe(WorkerState::Ready).await;
        let (lane, tools) = (Lane::of(&first), first.tools.into_iter().map(|it| it.name).collect());
        machine.check().await?;
        let (leaving, leases) = (CancellationToken::new(), TaskTracker::new());
        Ok(Arc::new(Self {
            nats,
            machine,
            id: first.id,
            lane,
            tools,
            leaving,
            leases,
            freed: Notify::new(),
        }))
    }

    /// Takes jobs from now on. It has announced itself when this returns.
    pub async fn join(self: &Arc<Self>) -> Result<(), NatsError> {
        let listen = async |to| self.nats.client.subscribe(to).await.map_err(|_| NatsError::Silent);
        let own = call_to(&self.id);
        let calls = select(listen(CALL_TO_ALL.into()).await?, listen(own).await?);
        self.announce(ANNOUNCEMENTS.into()).await;
        // NATS answers this only once it has dealt with the above.
        let queue = Queue::open_once_elected(&self.nats, &self.lane).await?;
        tokio::spawn(Arc::clone(self).keep_announcing(calls));
        let taking = Arc::clone(self).take_offers(queue);
        self.leases.spawn(self.leaving.clone().run_until_cancelled_owned(taking));
        Ok(())
    }

    /// Takes no more jobs, and returns when those that it has are done.
    pub async fn leave(&self) {
        self.leaving.cancel();
        self.announce(ANNOUNCEMENTS.into()).await;
        self.leases.close();
        self.leases.wait().await;
    }

    async fn announcement(&self) -> Announcement {
        let is_leaving = self.leaving.is_cancelled();
        let state = if is_leaving { WorkerState::Leaving } else { WorkerState::Ready };
        let mut worker = self.machine.describe(state).await;
        // One that is being built again may not run just now.
        let current = |name: &String| worker.tools.iter().find(|it| it.name == *name).cloned();
        let stand_in = |name: &String| Toolchain { name: name.clone(), ..Toolchain::default() };
        worker.tools =
            self.tools.iter().map(|name| current(name).unwrap_or_else(|| stand_in(name))).collect();
        Announcement { worker, host: self.machine.host }
    }

    async fn announce(&self, to: Subject) {
        // The client would keep them, and send stale ones when NATS is back.
        if self.nats.state() != State::Down
            && let Ok(announcement) = protocol::encode(&self.announcement().await)
        {
            let _ = self.nats.client.publish(to, announcement.into()).await;
        }
    }

    async fn keep_announcing(
        self: Arc<Self>,
        mut calls: impl Stream<Item = async_nats::Message> + Unpin,
    ) {
        let (mut clock, mut state) = (interval(BETWEEN_ANNOUNCEMENTS), self.nats.state.clone());
        loop {
            let caller = tokio::select! {
                Some(call) = calls.next() => call.reply,
                Ok(()) = state.changed() => None,
                _ = clock.tick() => None,
            };
            self.announce(caller.unwrap_or(ANNOUNCEMENTS.into())).await;
        }
    }

    async fn take_offers(self: Arc<Self>, mut queue: Queue) {
        let mut state = self.nats.state.clone();
        loop {
            let ([jobs, holders], slots) = (self.machine.rota.load(), self.machine.slots());
            let look = async {
                match () {
                    () if jobs < slots => queue.next().await,
                    // A long job gives way, but only to an offer that no idle worker has taken.
                    () if holders < slots && jobs < slots * MAX_WAITING => {
                        tokio::select! {
                            () = sleep(BETWEEN_LOOKS) => queue.left_over().await,
                            () = self.freed.notified() => Ok(None),
                        }
                    }
                    () => {
                        _ = timeout(BETWEEN_LOOKS, self.freed.notified()).await;
                        Ok(None)
                    }
                }
            };
            let offer = tokio::select! {
                offer = look => offer,
                // A pull does not outlive its connection.
                _ = state.changed() => Err(Lost),
            };
            match offer {
                Ok(Some(offer)) => {
                    let (worker, seat) =
                        (Arc::clone(&self), self.machine.rota.enter(Client::default()));
                    self.leases.spawn(async move {
                        _ = worker.take(offer, seat).await;
                        worker.freed.notify_one();
                    });
                }
                Ok(None) => {}
                Err(Lost) => queue = self.reopen().await,
            }
        }
    }

    async fn reopen(&self) -> Queue {
        let mut state = self.nats.state.clone();
        loop {
            let _ = state.wait_for(|state| *state != State::Down).await;
            match Queue::open(&self.nats, &self.lane).await {
                Ok(queue) => return queue,
                Err(error) => tracing::warn!("{error}"),
            }
            sleep(BETWEEN_OPENINGS).await;
        }
    }

    async fn take(&self, offer: Message, seat: Seat) -> Result<(), Lost> {
        let server = String::from_utf8_lossy(&offer.payload).into_owned();
        let line = Door::open(&self.nats.client).await?.connect(server.into());
        line.send(self.machine.host);
        // From here the server watches the line, and offers the job again if that is lost.
        offer.ack().await.map_err(|_| Lost)?;
        self.serve(line, seat).await
    }

    /// Ends when the server hangs up, which it does at once if its client has gone.
    async fn serve(&self, mut line: Line, seat: Seat) -> Result<(), Lost> {
        let mut order: Order = line.receive().await?;
        seat.identify(order.client.clone());
        let mut slot = self.machine.slot(seat);
        loop {
            perform(&mut slot, order, &line).await?;
            order = line.receive().await?;
        }
    }
}

async fn perform(slot: &mut Slot<'_>, order: Order, line: &Line) -> Result<(), Lost> {
    let (sender, mut unsent) = unbounded_channel();
    let on_event = &mut |event| sender.send(event).map_or(Break(()), Continue);
    let reporting = async {
        let mut events = Vec::new();
        while unsent.recv_many(&mut events, usize::MAX).await > 0 {
            line.send(Report { events: mem::take(&mut events), outcome: None });
            sleep(BETWEEN_REPORTS).await;
        }
    };
    let outcome = tokio::select! {
        biased;
        outcome = slot.perform(order, on_event) => outcome,
        () = line.closed() => return Err(Lost),
        () = reporting => return Err(Lost),
    };
    // The server then tries another worker.
    let outcome = outcome.inspect_err(|error| tracing::error!("{error}")).map_err(|_| Lost)?;
    let events = iter::from_fn(|| unsent.try_recv().ok()).collect();
    line.send(Report { events, outcome: Some(outcome) });
    Ok(())
}
