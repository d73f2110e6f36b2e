//! Trying a job again after its worker was lost.

use crate::{PoolError, error::MAX_LOSSES};
use std::time::Duration;
use tokio::time::Instant;

/// How long a job that is under way waits for a worker, or NATS, to come back.
pub const GRACE: Duration = Duration::from_secs(15);

/// The workers that one piece of work has lost.
#[derive(Default)]
pub struct Losses {
    count: u32,
    /// Until then, to have no worker is no reason to give up.
    pub grace: Option<Instant>,
}

impl Losses {
    /// Gives nothing if the work should be done again on another worker.
    pub fn absorb<T>(&mut self, result: Result<T, PoolError>) -> Result<Option<T>, PoolError> {
        match result {
            Err(PoolError::Lost) if self.count + 1 < MAX_LOSSES => {
                tracing::warn!("a job has lost its worker, and goes back to the queue");
                (self.count, self.grace) = (self.count + 1, Some(Instant::now() + GRACE));
                Ok(None)
            }
            result => result.map(Some),
        }
    }
}
