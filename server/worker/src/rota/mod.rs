//! Gives a machine's slots to its jobs: stops and continues their processes, and keeps their clocks.

mod order;

pub use order::MOMENT;

use crate::{client::Client, process::Remote};
use itertools::Itertools;
use order::{Class, Job};
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};
use tokio::{
    sync::watch,
    time::{Instant, sleep},
};

const TICK: Duration = Duration::from_millis(20);
/// How long a timed run waits for quiet, before it does without.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Rota {
    slots: usize,
    state: Mutex<State>,
}

struct Entry {
    job: Job,
    processes: Vec<Remote>,
    has_started: watch::Sender<bool>,
}

/// One job has the cores to itself.
#[derive(Clone, Copy)]
struct Hush {
    holder: u64,
    since: Instant,
}

#[derive(Default)]
struct State {
    entries: BTreeMap<u64, Entry>,
    next: u64,
    hush: Option<Hush>,
    /// Until then the others make up for the last hush.
    loud_until: Option<Instant>,
    is_ticking: bool,
}

impl State {
    fn end_hush(&mut self, now: Instant) {
        if let Some(Hush { since, .. }) = self.hush.take() {
            self.loud_until = Some(now + 3 * (now - since).min(MOMENT));
        }
    }
}

impl Rota {
    pub fn new(slots: usize) -> Arc<Self> {
        Arc::new(Self { slots, state: Mutex::default() })
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many jobs there are, and how many of them a new one would have to wait for.
    pub fn load(&self) -> [usize; 2] {
        let (state, now) = (self.lock(), Instant::now());
        let holds = |it: &&Entry| it.job.class(now) == Class::Fresh || it.job.pins > 0;
        [state.entries.len(), state.entries.values().filter(holds).count()]
    }

    pub fn enter(self: &Arc<Self>, client: Client) -> Seat {
        let (has_started, start) = watch::channel(false);
        let id = self.change(|state, now| {
            let entry = Entry { job: Job::new(client, now), processes: Vec::new(), has_started };
            state.next += 1;
            state.entries.insert(state.next, entry);
            state.next
        });
        Seat { rota: Arc::clone(self), id, start }
    }

    fn change<T>(self: &Arc<Self>, change: impl FnOnce(&mut State, Instant) -> T) -> T {
        let (mut state, now) = (self.lock(), Instant::now());
        let done = change(&mut state, now);
        if self.deal(&mut state, now) && !std::mem::replace(&mut state.is_ticking, true) {
            self.tick();
        }
        done
    }

    fn tick(self: &Arc<Self>) {
        let rota = Arc::clone(self);
        tokio::spawn(async move {
            sleep(TICK).await;
            rota.change(|state, _| state.is_ticking = false);
        });
    }

    /// Says whether any job is left waiting.
    fn deal(&self, state: &mut State, now: Instant) -> bool {
        if state.hush.is_some_and(|it| now - it.since > MOMENT && state.entries.len() > 1) {
            state.end_hush(now);
        }
        let mut entries = state.entries.iter_mut().collect_vec();
        entries.iter_mut().for_each(|(_, it)| it.job.age(now));
        let (mut running, mut waiting) = (0, 0);
        for at in order::order(&entries.iter().map(|(_, it)| &it.job).collect_vec(), now) {
            let (&id, Entry { job, processes, has_started }) = (entries[at].0, &mut *entries[at].1);
            let is_pinned = job.is_running && job.pins > 0;
            let runs = is_pinned || state.hush.map_or(running < self.slots, |it| it.holder == id);
            *if runs { &mut running } else { &mut waiting } += 1;
            job.client.set_place(if runs { 0 } else { waiting });
            if runs != job.is_running {
                job.set_running(runs, now);
                processes.retain(|it| it.set_running(runs));
                has_started.send_replace(true);
            }
        }
        waiting > 0
    }
}

/// A job's place in the rota.
pub struct Seat {
    rota: Arc<Rota>,
    id: u64,
    start: watch::Receiver<bool>,
}

impl Seat {
    fn with<T>(&self, work: impl FnOnce(&mut Entry) -> T) -> T {
        work(self.rota.lock().entries.get_mut(&self.id).expect("it stays until it is dropped"))
    }

    /// Waits for its first turn.
    pub async fn started(&self) {
        _ = self.start.clone().wait_for(|&it| it).await;
    }

    pub fn identify(&self, client: Client) {
        self.with(|it| it.job.client = client);
    }

    /// The process stops and goes on with the job.
    pub fn attach(&self, process: Remote) {
        self.with(|it| {
            if it.job.is_running || process.set_running(false) {
                it.processes.push(process);
            }
        });
    }

    /// How long it has run.
    pub fn served(&self) -> Duration {
        self.with(|it| it.job.served(Instant::now()))
    }

    /// How often it has had to give way.
    pub fn stops(&self) -> u32 {
        self.with(|it| it.job.stops)
    }

    /// Waits until the job runs, and keeps it running until the guard is dropped.
    async fn pin(&self) -> Pin<'_> {
        let pin = |it: &mut Entry| {
            it.job.pins += usize::from(it.job.is_running);
            it.job.is_running
        };
        while !self.with(pin) {
            sleep(TICK).await;
        }
        Pin(self)
    }

    /// For work in a process that cannot be stopped.
    pub async fn pinned<T>(&self, work: impl Future<Output = T>) -> T {
        let _pin = self.pin().await;
        work.await
    }

    /// Stops the other jobs, once they have had their share since the last time. Gives nothing if
    /// that would take too long.
    pub async fn hush(&self) -> Option<Quiet<'_>> {
        let end = Instant::now() + PATIENCE;
        while Instant::now() < end {
            let pin = self.pin().await;
            let is_alone = self.rota.change(|state, now| {
                let is_alone = state.entries.len() == 1;
                let is_due = state.hush.is_none() && (is_alone || state.loud_until < Some(now));
                is_due.then(|| state.hush = Some(Hush { holder: self.id, since: now }))?;
                Some(is_alone)
            });
            match is_alone {
                Some(is_alone) => return Some(Quiet { pin, is_alone }),
                None => drop(pin),
            }
            sleep(TICK).await;
        }
        None
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.rota
            .change(|state, _| state.entries.remove(&self.id).map(|it| it.job.client.set_place(0)));
    }
}

struct Pin<'a>(&'a Seat);

impl Drop for Pin<'_> {
    fn drop(&mut self) {
        self.0.with(|it| it.job.pins -= 1);
    }
}

/// It lasts for as long as nobody else has a job, and else for a [`MOMENT`].
pub struct Quiet<'a> {
    pin: Pin<'a>,
    pub is_alone: bool,
}

impl Quiet<'_> {
    pub fn has_lasted(&self) -> bool {
        self.pin.0.rota.lock().hush.is_some_and(|it| it.holder == self.pin.0.id)
    }
}

impl Drop for Quiet<'_> {
    fn drop(&mut self) {
        let Seat { rota, id, .. } = self.pin.0;
        rota.change(|state, now| {
            state.hush.is_some_and(|it| it.holder == *id).then(|| state.end_hush(now))
        });
    }
}
