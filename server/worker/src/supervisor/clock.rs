//! A job's time, which stops while the job does.

use crate::{ending::Ending, rota::Seat};
use std::{sync::Arc, time::Duration};
use tokio::time::timeout;

/// The shortest wait between two looks at the clock of a job that is stopped.
const GLANCE: Duration = Duration::from_millis(5);

pub struct Deadline {
    pub seat: Arc<Seat>,
    /// By the seat's clock.
    end: Duration,
}

impl Deadline {
    pub fn after(time: Duration, seat: &Arc<Seat>) -> Self {
        Self { end: seat.served() + time, seat: Arc::clone(seat) }
    }

    /// Does work that is not the job's, with its clock stopped.
    pub async fn pause<T>(&mut self, work: impl Future<Output = T>) -> T {
        let start = self.seat.served();
        let done = work.await;
        self.end += self.seat.served() - start;
        done
    }

    pub async fn bound<T>(&self, work: impl Future<Output = T>) -> Result<T, Ending> {
        let mut work = std::pin::pin!(work);
        loop {
            let left = self.end.checked_sub(self.seat.served()).ok_or(Ending::OutOfTime)?;
            if let Ok(done) = timeout(left.max(GLANCE), &mut work).await {
                return Ok(done);
            }
        }
    }
}
