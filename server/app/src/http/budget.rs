//! The memory that all requests under way, and the answers not yet read, may hold together.

use super::ApiError;
use axum::{body::Bytes, http::StatusCode};
use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, PoisonError, Weak,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

/// So much of each is outside the budget, so that large requests never keep ordinary ones out.
pub const FREE_BYTES: usize = 256 << 10;

pub struct Budget {
    total: usize,
    left: AtomicUsize,
    /// The answers that lie in memory whole, by their address.
    answers: Mutex<HashMap<usize, Weak<Held>>>,
}

/// One request's part of the budget, which goes back when the last clone is dropped.
#[derive(Clone)]
pub struct Allowance(Arc<Part>);

struct Part {
    budget: Arc<Budget>,
    bytes: Mutex<usize>,
}

struct Held {
    bytes: Bytes,
    _allowance: Allowance,
}

struct Reader(Arc<Held>);

impl AsRef<[u8]> for Reader {
    fn as_ref(&self) -> &[u8] {
        &self.0.bytes
    }
}

impl Budget {
    pub fn new(max_request_bytes: usize) -> Arc<Self> {
        let total = 2 * max_request_bytes;
        Arc::new(Self { total, left: total.into(), answers: Mutex::default() })
    }

    pub fn used(&self) -> usize {
        self.total - self.left.load(Relaxed)
    }

    /// An empty one.
    pub fn allowance(self: &Arc<Self>) -> Allowance {
        Allowance(Arc::new(Part { budget: Arc::clone(self), bytes: Mutex::new(0) }))
    }

    /// The same bytes, which count for as long as they are in use: once, however many read them.
    pub fn charge(self: &Arc<Self>, bytes: Bytes) -> Result<Bytes, ApiError> {
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        answers.retain(|_, held| held.strong_count() > 0);
        let address = bytes.as_ptr().addr();
        let held = match answers.get(&address).and_then(Weak::upgrade) {
            Some(held) if held.bytes.len() == bytes.len() => held,
            _ => {
                let allowance = self.allowance();
                allowance.cover(bytes.len())?;
                Arc::new(Held { bytes, _allowance: allowance })
            }
        };
        answers.insert(address, Arc::downgrade(&held));
        Ok(Bytes::from_owner(Reader(held)))
    }

    fn refusal(&self) -> ApiError {
        let message = format!(
            "other large requests, and answers that are still being read, leave too little of \
             the server's budget of {} MiB (twice --max-request); try again in a moment",
            self.total >> 20
        );
        ApiError::new(StatusCode::SERVICE_UNAVAILABLE, message).retry_after(2)
    }
}

impl Allowance {
    /// Makes it at least this large, or refuses at once.
    pub fn cover(&self, bytes: usize) -> Result<(), ApiError> {
        let Part { budget, bytes: held } = &*self.0;
        let mut held = held.lock().unwrap_or_else(PoisonError::into_inner);
        // What is larger than the budget has a limit of its own, and gets its turn nearly alone.
        let wanted = bytes.saturating_sub(FREE_BYTES).min(budget.total - budget.total / 8);
        let more = wanted.saturating_sub(*held);
        let taken = budget.left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(more));
        taken.map(|_| *held += more).map_err(|_| budget.refusal())
    }

    /// Makes it larger by this much.
    pub fn grow(&self, bytes: usize) -> Result<(), ApiError> {
        let held = *self.0.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        self.cover(held + bytes)
    }

    /// Makes it just this large.
    pub fn resize(&self, bytes: usize) -> Result<(), ApiError> {
        self.cover(bytes)?;
        let mut held = self.0.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = held.saturating_sub(bytes.saturating_sub(FREE_BYTES));
        *held -= spare;
        self.0.budget.left.fetch_add(spare, Relaxed);
        Ok(())
    }
}

impl Drop for Part {
    fn drop(&mut self) {
        let held = self.bytes.get_mut().unwrap_or_else(PoisonError::into_inner);
        self.budget.left.fetch_add(*held, Relaxed);
    }
}
