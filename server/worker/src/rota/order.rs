//! Decides which of a machine's jobs run. It knows no process and reads no clock.
//!
//! A job is *fresh* until it has run for a moment. A fresh job takes the slot of one that is not,
//! which is stopped meanwhile. The others share what is left.

use crate::client::Client;
use itertools::Itertools;
use std::{collections::HashMap, time::Duration};
use tokio::time::Instant;

pub const MOMENT: Duration = Duration::from_millis(250);
/// How far a long job may get ahead of one that waits.
const LEAD: Duration = Duration::from_secs(1);
/// After this long a wait, any job is fresh again.
const NEGLECT: Duration = Duration::from_secs(5);

pub struct Job {
    pub client: Client,
    pub is_running: bool,
    /// It runs a tool or is being timed, and cannot be stopped.
    pub pins: usize,
    /// Until `since`, when it last started or stopped.
    served: Duration,
    since: Instant,
    fresh_until: Duration,
    is_owed: bool,
    pub stops: u32,
}

impl Job {
    pub fn new(client: Client, now: Instant) -> Self {
        let (served, fresh_until) = (Duration::ZERO, MOMENT);
        Self {
            client,
            is_running: false,
            pins: 0,
            served,
            since: now,
            fresh_until,
            is_owed: false,
            stops: 0,
        }
    }

    pub fn served(&self, now: Instant) -> Duration {
        self.served + if self.is_running { now - self.since } else { Duration::ZERO }
    }

    pub fn set_running(&mut self, is_running: bool, now: Instant) {
        (self.served, self.since, self.is_running) = (self.served(now), now, is_running);
        self.stops += u32::from(!is_running);
    }

    pub fn class(&self, now: Instant) -> Class {
        match self.served(now) < self.fresh_until {
            true if self.client.is_study && !self.is_owed => Class::Study,
            true => Class::Fresh,
            false => Class::Long,
        }
    }

    /// Call it from time to time.
    pub fn age(&mut self, now: Instant) {
        if !self.is_running && now - self.since > NEGLECT && self.class(now) != Class::Fresh {
            (self.fresh_until, self.is_owed) = (self.served + MOMENT, true);
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Fresh,
    Study,
    Long,
}

/// The places of `jobs`, which are in the order of their arrival, from the first to be served.
pub fn order(jobs: &[&Job], now: Instant) -> Vec<usize> {
    let totals = jobs.iter().counts_by(|it| it.client.person);
    let (mut people, mut addresses) = (HashMap::new(), HashMap::new());
    let next = |counts: &mut HashMap<_, usize>, key| {
        *counts.entry(key).and_modify(|it| *it += 1).or_default()
    };
    let mut rank = |job: &Job| {
        let (class, Client { address, person, .. }) = (job.class(now), &job.client);
        // Each person's first job comes before anyone's second, and likewise each address's.
        let turns = (
            next(&mut people, (class as u8, *person)),
            next(&mut addresses, (class as u8, *address)),
        );
        let keeps_its_slot = job.is_running && class != Class::Long;
        let lead = if job.is_running { Duration::ZERO } else { LEAD };
        let used = (class == Class::Long).then(|| (job.served(now) + lead) * totals[person] as u32);
        (job.pins == 0 || !job.is_running, class, !keeps_its_slot, used, turns)
    };
    let ranks = jobs.iter().map(|it| rank(it)).collect_vec();
    (0..jobs.len()).sorted_by_key(|&at| ranks[at]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Jobs of these people and lengths, in ms, arrive in turn for one slot. Gives when each ends.
    fn ends(arrivals: &[(u64, bool, u64, u64)]) -> Vec<u64> {
        let (start, mut ends) = (Instant::now(), vec![0; arrivals.len()]);
        let mut jobs: Vec<(usize, Job)> = Vec::new();
        for time in (0..).step_by(10).take_while(|&time| time < 100_000) {
            let now = start + Duration::from_millis(time);
            jobs.retain(|(at, job)| {
                ends[*at] = time;
                job.served(now) < Duration::from_millis(arrivals[*at].3)
            });
            for (at, &(person, is_study, ..)) in
                arrivals.iter().enumerate().filter(|it| it.1.2 == time)
            {
                let client = Client::new(0, person);
                jobs.push((at, Job::new(if is_study { client.studying() } else { client }, now)));
            }
            jobs.iter_mut().for_each(|it| it.1.age(now));
            let first = order(&jobs.iter().map(|it| &it.1).collect_vec(), now).first().copied();
            for (at, (_, job)) in jobs.iter_mut().enumerate() {
                if job.is_running != (Some(at) == first) {
                    job.set_running(Some(at) == first, now);
                }
            }
        }
        ends
    }

    #[test]
    fn a_short_job_passes_long_ones_and_a_study() {
        assert_eq!(
            ends(&[(1, false, 0, 9000), (2, false, 0, 9000), (3, false, 1000, 40)])[2],
            1040
        );
        assert_eq!(ends(&[(1, true, 0, 200), (2, false, 50, 40)]), [240, 90]);
    }

    #[test]
    fn one_persons_flood_does_not_hold_up_another() {
        let flood = [(1, false, 0, 100); 30].into_iter().chain([(2, false, 50, 100)]);
        assert!(ends(&flood.collect_vec())[30] <= 300);
    }

    #[test]
    fn long_jobs_share_and_none_starves() {
        let [x, y] = ends(&[(1, false, 0, 10_000), (2, false, 0, 10_000)])[..] else { panic!() };
        assert!(x.abs_diff(y) <= 2000 && x.max(y) == 20_000);
        let stream = (0..500).map(|it| (2, false, 100 * it, 100));
        assert!(ends(&[(1, false, 0, 1000)].into_iter().chain(stream).collect_vec())[0] < 20_000);
    }
}
