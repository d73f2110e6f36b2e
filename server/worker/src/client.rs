//! Who a job is for, which decides when it gets its turn.

use serde::{Deserialize, Serialize};
use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Client {
    /// A hash of its address, and one of that and the name that it gives itself.
    pub address: u64,
    pub person: u64,
    /// The job is one of a study's many, and nobody is typing for it.
    pub is_study: bool,
    #[serde(skip)]
    place: Arc<AtomicUsize>,
}

tokio::task_local!(static CURRENT: Client);

impl Client {
    pub fn new(address: u64, person: u64) -> Self {
        Self { address, person, ..Self::default() }
    }

    /// Outside any [`Self::scope`], all are one client.
    pub fn current() -> Self {
        CURRENT.try_with(Self::clone).unwrap_or_default()
    }

    /// The jobs that `work` asks for are this client's.
    pub fn scope<F: Future>(self, work: F) -> impl Future<Output = F::Output> {
        CURRENT.scope(self, work)
    }

    pub fn studying(self) -> Self {
        Self { is_study: true, ..self }
    }

    /// From 1, while its job waits.
    pub fn place(&self) -> Option<usize> {
        Some(self.place.load(Relaxed)).filter(|&it| it > 0)
    }

    pub(crate) fn set_place(&self, place: usize) {
        self.place.store(place, Relaxed);
    }
}
