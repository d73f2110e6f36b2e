//! Keeps each trace for a while, so that its id resolves: a file of compressed MessagePack each,
//! within a size limit.

use super::{
    peers::{self, Peers, Wanted},
    record::{Record, recent},
};
use futures_util::StreamExt;
use lowerdeck_api::{Request, Step, StepIndex, Trace};
use lowerdeck_worker::nats::NatsError;
use moka::sync::Cache;
use std::{
    collections::{HashMap, VecDeque},
    fs::{self, File},
    io::{self, BufReader, BufWriter},
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, SystemTime},
};
use tokio::{
    sync::{RwLock, Semaphore},
    task::spawn_blocking,
};
use uuid::Uuid;

/// A trace that is being read from the disk is in memory whole.
const READS_AT_ONCE: usize = 2;

pub struct TraceStore {
    folder: PathBuf,
    keep_for: Duration,
    max_bytes: u64,
    /// The traces that are being made or written.
    open: Mutex<HashMap<Uuid, Arc<Record>>>,
    /// Spares the disk while a person steps through a trace.
    recent: Cache<Uuid, Arc<Record>>,
    ledger: Mutex<Ledger>,
    /// Each trace that is being written has a share.
    writing: Arc<RwLock<()>>,
    reading: Arc<Semaphore>,
    peers: Option<Peers>,
}

#[derive(Default)]
struct Ledger {
    /// Oldest first.
    files: VecDeque<(SystemTime, Uuid, u64)>,
    bytes: u64,
    last_write_failed: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl TraceStore {
    pub fn open(
        folder: PathBuf,
        keep_for: Duration,
        max_bytes: u64,
        peers: Option<Peers>,
    ) -> io::Result<Arc<Self>> {
        fs::create_dir_all(&folder)?;
        let mut files = Vec::new();
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            if let Ok(id) = entry.file_name().to_string_lossy().parse() {
                files.push((entry.metadata()?.modified()?, id, entry.metadata()?.len()));
            }
        }
        files.sort();
        let bytes = files.iter().map(|(_, _, bytes)| bytes).sum();
        let ledger = Mutex::new(Ledger { files: files.into(), bytes, last_write_failed: false });
        let (open, recent, writing) = (Mutex::default(), recent().build(), Arc::default());
        let reading = Arc::new(Semaphore::new(READS_AT_ONCE));
        let store =
            Self { folder, keep_for, max_bytes, open, recent, ledger, writing, reading, peers };
        Ok(Arc::new(store))
    }

    /// Waits for the writes. A runtime that ends would drop those that have not begun.
    pub async fn close(&self) {
        drop(self.writing.write().await);
    }

    fn path(&self, id: Uuid) -> PathBuf {
        self.folder.join(id.simple().to_string())
    }

    /// A new id, under which steps resolve as they are added.
    pub fn begin(self: &Arc<Self>) -> Draft {
        let random = Uuid::new_v4();
        let (first, second, third, rest) = random.as_fields();
        let origin = self.peers.as_ref().map_or(first, |peers| peers.origin);
        let id = Uuid::from_fields(origin, second, third, rest);
        lock(&self.open).insert(id, Arc::default());
        Draft { store: Arc::clone(self), id }
    }

    /// With every step's text. If `step` is given, all that is sure to be there is the number of
    /// steps and the text of that one.
    pub async fn find(
        self: &Arc<Self>,
        id: Uuid,
        step: Option<StepIndex>,
    ) -> Result<Option<Arc<Record>>, NatsError> {
        match (self.own(id).await, &self.peers) {
            (None, Some(peers)) => peers.find(id, step).await,
            (own, _) => Ok(own),
        }
    }

    async fn own(self: &Arc<Self>, id: Uuid) -> Option<Arc<Record>> {
        let store = Arc::clone(self);
        if let Some(record) = spawn_blocking(move || store.in_memory(id)).await.ok()? {
            return Some(record);
        }
        let (store, turn) = (Arc::clone(self), Arc::clone(&self.reading).acquire_owned().await);
        let read = move || {
            let record = store.recent.optionally_get_with(id, || store.read(id).map(Arc::new));
            store.trim_recent();
            drop(turn);
            record
        };
        spawn_blocking(read).await.ok()?
    }

    /// Answers the other servers from now on, if there can be any.
    pub async fn open_to_peers(self: &Arc<Self>) -> Result<(), NatsError> {
        let Some(Peers { nats, origin, .. }) = &self.peers else { return Ok(()) };
        let (mut questions, store) =
            (nats.questions(&peers::name(*origin)).await?, Arc::clone(self));
        tokio::spawn(async move {
            while let Some(question) = questions.next().await {
                let store = Arc::clone(&store);
                tokio::spawn(question.answer(move |wanted| store.part(wanted)));
            }
        });
        Ok(())
    }

    async fn part(self: Arc<Self>, Wanted { id, step }: Wanted) -> Option<Record> {
        let record = self.own(Uuid::from_u128(id)).await?;
        let Some(step) = step else { return Some(Record::clone(&record).without_repeats()) };
        let mut part = Record::default();
        part.trace.steps.resize(record.trace.steps.len(), Default::default());
        if let Some(wanted) = part.trace.steps.get_mut(step) {
            wanted.clone_from(&record.trace.steps[step]);
        }
        Some(part)
    }

    /// May remove files.
    fn in_memory(&self, id: Uuid) -> Option<Arc<Record>> {
        self.expire();
        let open = lock(&self.open).get(&id).cloned();
        open.or_else(|| self.recent.get(&id))
    }

    /// Left to itself, the cache evicts only every so often, however large its entries are.
    fn trim_recent(&self) {
        self.recent.run_pending_tasks();
        self.recent.run_pending_tasks();
    }

    fn read(&self, id: Uuid) -> Option<Record> {
        let file = zstd::Decoder::new(File::open(self.path(id)).ok()?).ok()?;
        rmp_serde::from_read(BufReader::new(file)).ok().map(Record::with_every_text)
    }

    /// A write that is cut short leaves a file that does not decode, which reads as expired.
    fn write(&self, id: Uuid, record: Record) {
        let write = || {
            let mut file = BufWriter::new(zstd::Encoder::new(File::create(self.path(id))?, 1)?);
            let record = record.without_repeats().without_kept_elements();
            rmp_serde::encode::write_named(&mut file, &record).map_err(io::Error::other)?;
            io::Result::Ok(file.into_inner()?.finish()?.metadata()?.len())
        };
        let written = write().inspect_err(|error| tracing::error!("cannot store a trace: {error}"));
        let (mut ledger, bytes) = (lock(&self.ledger), *written.as_ref().unwrap_or(&0));
        ledger.files.push_back((SystemTime::now(), id, bytes));
        ledger.bytes += bytes;
        ledger.last_write_failed = written.is_err();
    }

    /// A trace is never dropped early to make room: its id was promised for `keep_for`.
    fn expire(&self) {
        let is_old = |file: &mut (SystemTime, Uuid, u64)| {
            file.0.elapsed().is_ok_and(|age| age > self.keep_for)
        };
        let mut ledger = lock(&self.ledger);
        while let Some((_, id, bytes)) = ledger.files.pop_front_if(is_old) {
            ledger.bytes -= bytes;
            // Its write may have failed.
            let _ = fs::remove_file(self.path(id));
            self.recent.invalidate(&id);
        }
    }
}

/// A trace in the making. Dropped unfinished, it leaves nothing behind.
pub struct Draft {
    store: Arc<TraceStore>,
    id: Uuid,
}

impl Draft {
    pub fn id(&self) -> String {
        self.id.simple().to_string()
    }

    pub fn add(&self, step: &Step) {
        if let Some(record) = lock(&self.store.open).get_mut(&self.id) {
            Arc::make_mut(record).trace.steps.push(step.clone());
        }
    }

    /// Those added so far.
    pub fn steps(&self) -> Vec<Step> {
        lock(&self.store.open).get(&self.id).map(|it| it.trace.steps.clone()).unwrap_or_default()
    }

    /// Stores the trace in the background, and keeps `guard` until then. Says whether its id can be
    /// counted on.
    pub fn finish(self, request: Arc<Request>, trace: &Trace, guard: impl Send + 'static) -> bool {
        let (shared, store) = (Arc::new(Record { request, trace: trace.clone() }), &self.store);
        lock(&store.open).insert(self.id, Arc::clone(&shared));
        store.expire();
        let ledger = lock(&store.ledger);
        let (has_room, disk_works) = (ledger.bytes < store.max_bytes, !ledger.last_write_failed);
        drop(ledger);
        let share = Arc::clone(&store.writing).try_read_owned();
        spawn_blocking(move || {
            // The whole draft moves here, and keeps the trace open until it is written.
            let (draft, _share, _guard) = (self, share, guard);
            draft.store.recent.insert(draft.id, Arc::clone(&shared));
            draft.store.trim_recent();
            if has_room {
                draft.store.write(draft.id, Record::clone(&shared));
            }
        });
        has_room && disk_works
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        lock(&self.store.open).remove(&self.id);
    }
}
