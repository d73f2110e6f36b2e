//! A job's time, which stops while another job is being timed.

use crate::ending::Ending;
use std::{
    sync::{Mutex, PoisonError},
    time::Duration,
};
use tokio::time::{Instant, timeout_at};

/// Lets one job at a time stop the others, and keeps count of how long they have been stopped.
#[derive(Default)]
pub struct Hush {
    pub turn: tokio::sync::Mutex<()>,
    /// The length of the hushes that are over, and the start of the one that is not.
    clock: Mutex<(Duration, Option<Instant>)>,
}

impl Hush {
    fn total(&self) -> Duration {
        let (over, current) = *self.clock.lock().unwrap_or_else(PoisonError::into_inner);
        over + current.map_or(Duration::ZERO, |start| start.elapsed())
    }

    /// Counts from now until the guard is dropped.
    pub fn count(&self) -> impl Drop + Send {
        struct Counting<'a>(&'a Hush);
        impl Drop for Counting<'_> {
            fn drop(&mut self) {
                let total = self.0.total();
                *self.0.clock.lock().unwrap_or_else(PoisonError::into_inner) = (total, None);
            }
        }
        self.clock.lock().unwrap_or_else(PoisonError::into_inner).1 = Some(Instant::now());
        Counting(self)
    }
}

/// A job's time runs only while no hush stops it.
pub struct Deadline<'a> {
    pub hush: &'a Hush,
    /// The deadline, less all the hushes so far.
    base: Instant,
}

impl<'a> Deadline<'a> {
    pub fn after(time: Duration, hush: &'a Hush) -> Self {
        Self { hush, base: Instant::now() + time - hush.total() }
    }

    /// Does work that is not the job's, with its clock stopped.
    pub async fn pause<T>(&mut self, work: impl Future<Output = T>) -> T {
        let (start, hushed) = (Instant::now(), self.hush.total());
        let done = work.await;
        self.base += start.elapsed().saturating_sub(self.hush.total().saturating_sub(hushed));
        done
    }

    pub async fn bound<T>(&self, work: impl Future<Output = T>) -> Result<T, Ending> {
        let mut work = std::pin::pin!(work);
        loop {
            let deadline = self.base + self.hush.total();
            if Instant::now() >= deadline {
                return Err(Ending::OutOfTime);
            }
            if let Ok(done) = timeout_at(deadline, &mut work).await {
                return Ok(done);
            }
        }
    }
}
