//! Keeps each trace for a while, so that its id resolves: a compressed file each, within a size
//! limit.

mod peers;

use lowerdeck_api::{Request, Step, StepIndex, Trace};
use lowerdeck_worker::nats::NatsError;
use moka::sync::{Cache, CacheBuilder};
pub use peers::Peers;
use serde::{Deserialize, Serialize};
use std::{
    collections::{HashMap, VecDeque},
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, SystemTime},
};
use tokio::sync::RwLock;
use uuid::Uuid;

const RECENT_BYTES: u64 = 256 << 20;
/// However small they are, so that a busy server's memory soon stops growing.
const RECENT_TRACES: u64 = 128;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    pub request: Arc<Request>,
    /// On disk, a step that changed nothing has no text.
    pub trace: Trace,
}

impl Record {
    pub fn is_finished(&self) -> bool {
        !self.trace.id.is_empty()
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
        Ok(Arc::new(Self { folder, keep_for, max_bytes, open, recent, ledger, writing, peers }))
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
        tokio::task::spawn_blocking(move || store.get(id)).await.ok().flatten()
    }

    /// May read the disk.
    fn get(&self, id: Uuid) -> Option<Arc<Record>> {
        self.expire();
        let open = lock(&self.open).get(&id).cloned();
        open.or_else(|| self.recent.optionally_get_with(id, || self.read(id).ok().map(Arc::new)))
    }

    fn read(&self, id: Uuid) -> io::Result<Record> {
        let json = zstd::decode_all(File::open(self.path(id))?)?;
        Ok(serde_json::from_slice::<Record>(&json)?.with_every_text())
    }

    /// A write that is cut short leaves a file that does not decode, which reads as expired.
    fn write(&self, id: Uuid, record: Record) {
        let write = || {
            let mut json = BufWriter::new(zstd::Encoder::new(File::create(self.path(id))?, 1)?);
            serde_json::to_writer(&mut json, &record.without_repeats())?;
            json.flush()?;
            io::Result::Ok(
                json.into_inner().map_err(|error| error.into_error())?.finish()?.metadata()?.len(),
            )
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

    /// Stores the trace in the background. Says whether its id can be counted on.
    pub fn finish(self, request: Arc<Request>, trace: &Trace) -> bool {
        let (shared, store) = (Arc::new(Record { request, trace: trace.clone() }), &self.store);
        lock(&store.open).insert(self.id, Arc::clone(&shared));
        store.expire();
        let ledger = lock(&store.ledger);
        let (has_room, disk_works) = (ledger.bytes < store.max_bytes, !ledger.last_write_failed);
        drop(ledger);
        let share = Arc::clone(&store.writing).try_read_owned();
        tokio::task::spawn_blocking(move || {
            // The whole draft moves here, and keeps the trace open until it is written.
            let (draft, _share) = (self, share);
            draft.store.recent.insert(draft.id, Arc::clone(&shared));
            draft.store.recent.run_pending_tasks();
            // Left to itself, the cache evicts only every so often, however large its entries are.
            draft.store.recent.run_pending_tasks();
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
