//! A request with its trace, as the store keeps them.

use axum::body::Bytes;
use lowerdeck_api::{Input, Request, Tensor, Trace};
use lowerdeck_worker::Message;
use moka::sync::{Cache, CacheBuilder};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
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
    pub(super) fn without_kept_elements(mut self) -> Self {
        for tensor in self.trace.run.iter_mut().flat_map(|run| run.tensors_mut()) {
            tensor.first = tensor.first.as_ref().map(|kept| kept.first(Tensor::FIRST));
        }
        self
    }

    pub(super) fn without_repeats(mut self) -> Self {
        self.trace.steps.iter_mut().filter(|step| !step.changed).for_each(|step| step.text = None);
        self
    }

    pub(super) fn with_every_text(mut self) -> Self {
        let steps = &mut self.trace.steps;
        for index in 1..steps.len() {
            steps[index].text = steps[index].text.take().or_else(|| steps[index - 1].text.clone());
        }
        self
    }
}

/// A cache of records in memory.
pub fn recent() -> CacheBuilder<Uuid, Arc<Record>, Cache<Uuid, Arc<Record>>> {
    let weigh = |_: &Uuid, record: &Arc<Record>| {
        // Even the largest must stay for a while, or each of its steps would read the disk.
        let bytes = record.trace.size() + record.request.size();
        (bytes as u64).clamp(RECENT_BYTES / RECENT_TRACES, RECENT_BYTES * 3 / 4) as u32
    };
    let policy = moka::policy::EvictionPolicy::lru();
    Cache::builder().max_capacity(RECENT_BYTES).weigher(weigh).eviction_policy(policy)
}
