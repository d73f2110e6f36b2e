//! Keeps each trace for a while, so that its id resolves: a file of compressed MessagePack each,
//! within a size limit.

mod peers;

use axum::body::Bytes;
use lowerdeck_api::{Input, Request, Step, StepIndex, Tensor, Trace};
use lowerdeck_worker::{Message, nats::NatsError};
use moka::sync::{Cache, CacheBuilder};
pub use peers::Peers;
use serde::{Deserialize, Serialize};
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

const RECENT_BYTES: u64 = 256 << 20;
/// However small they are, so that a busy server's memory soon stops growing.
const RECENT_TRACES: u64 = 128;
/// A trace that is being read from the disk is in memory whole.
const READS_AT_ONCE: usize = 2;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    pub request: Arc<Request>,
    /// On disk, a step that changed nothing has no text.
    pub trace: Trace,
}

impl Message for Record {
    fn payloads(&mut self) -> Vec<&mut Bytes> {
        let tensors = self.trace.run.iter_mut().flat_map(|run| run.tensors_mut());
        tensors.filter_map(Tensor::payload).collect()
    }
}

impl Record {
    pub fn is_finished(&self) -> bool {
        !self.trace.id.is_empty()
    }

    pub fn size_of_tensors(&self) -> usize {
        let inputs = self.request.run.iter().flat_map(|run| &run.inputs).map(Input::size);
        let outputs = self.trace.run.iter().flat_map(|run| run.tensors()).map(Tensor::size);
        inputs.chain(outputs).sum()
    }

    /// What a summary stands for can be had again by a run, and would soon fill the disk.
    fn without_kept_elements(mut self) -> Self {
        for tensor in self.trace.run.iter_mut().flat_map(|run| run.tensors_mut()) {
            tensor.first = tensor.first.as_ref().map(|kept| kept.first(Tensor::FIRST));
        }
        self
    }

    fn without_repeats(mut self) -> Self {
        self.trace.steps.iter_mut().filter(|step| !step.changed).for_each(|step| step.text = None);
        self
    }

    fn with_every_text(mut self) -> Self {
        let steps = &mut self.trace.steps;
        for index in 1..steps.len() {
            steps[index].text = steps[index].text.take().or_else(|| steps[index - 1].text.clone());
        }
        self
    }
}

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

fn recent() -> CacheBuilder<Uuid, Arc<Record>, Cache<Uuid, Arc<Record>>> {
    let weigh = |_: &Uuid, record: &Arc<Record>| {
        // Even the largest must stay for a while, or each of its steps would read the disk.
        let bytes = record.trace.size() + record.request.size();
        (bytes as u64).clamp(RECENT_BYTES / RECENT_TRACES, RECENT_BYTES * 3 / 4) as u32
    };
    let policy = moka::policy::EvictionPolicy::lru();
    Cache::builder().max_capacity(RECENT_BYTES).weigher(weigh).eviction_policy(policy)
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
