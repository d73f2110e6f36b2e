//! Finds a pipeline by trying the rules on copies of the module, and backing out of dead ends.

use super::{Planner, rules::OPENINGS};
use crate::trial::Trial;
use lowerdeck_text::pipeline::Entry;
use std::{collections::VecDeque, rc::Rc, time::Instant};

/// Passes that have been seen to run, and where they lead.
#[derive(Clone)]
pub struct Plan {
    pub entries: Vec<Entry>,
    pub end: Rc<Trial>,
    /// What chooses the passes that would follow.
    planner: Planner,
    /// No op is left that would not translate to LLVM IR.
    pub lowers: bool,
    /// Time ran out before the rules did.
    pub cut_short: bool,
    /// One for each rule of which no way would run.
    pub failures: Vec<Failure>,
}

#[derive(Clone)]
pub struct Failure {
    /// The plan so far, and last the entry that fails.
    pub entries: Vec<Entry>,
    before: Rc<Trial>,
}

/// Ways that a plan could have taken and did not.
struct Fork {
    before: Plan,
    ways: Vec<Vec<Entry>>,
}

impl Plan {
    fn start(end: &Rc<Trial>, planner: &Planner) -> Self {
        let (end, planner) = (Rc::clone(end), planner.clone());
        Self { entries: vec![], end, planner, lowers: false, cut_short: false, failures: vec![] }
    }

    /// Takes a way if it runs and gets closer, less those of its passes that change nothing.
    fn take(&mut self, way: &[Entry]) -> Result<bool, Failure> {
        let (mut state, mut entries) = (Rc::clone(&self.end), self.entries.clone());
        for entry in way {
            let after = state.after(entry);
            if after.as_ref().is_none_or(|after| !Rc::ptr_eq(after, &state)) {
                entries.push(entry.clone());
            }
            match after {
                Some(after) => state = after,
                None => return Err(Failure { entries, before: Rc::clone(&self.end) }),
            }
        }
        // A way round a fault may change no op's count.
        let is_detour = self.planner.is_on_detour() && !Rc::ptr_eq(&state, &self.end);
        let closer = is_detour || !state.census.is_like(&self.end.census);
        if closer {
            (self.end, self.entries) = (state, entries);
        }
        Ok(closer)
    }

    /// Follows the rules to their end, each by the first of its ways that works.
    fn finish(&mut self, deadline: Instant) -> Vec<Fork> {
        let (mut forks, mut reconsidered_at) = (Vec::new(), 0);
        loop {
            if Instant::now() > deadline {
                self.cut_short = true;
                return forks;
            }
            let Some(ways) = self.planner.next(&self.end.census) else {
                let stuck = self.end.census.leftovers().next().is_some();
                if !stuck || reconsidered_at == self.entries.len() {
                    self.lowers = !stuck;
                    return forks;
                }
                reconsidered_at = self.entries.len();
                self.planner.reconsider();
                continue;
            };
            let (before, mut failure) = (self.clone(), None);
            let taken = ways.iter().position(|way| {
                self.take(way).unwrap_or_else(|failed| {
                    failure.get_or_insert(failed);
                    false
                })
            });
            match taken {
                Some(at) => forks.push(Fork { before, ways: ways[at + 1..].to_vec() }),
                None if failure.is_some() && self.planner.is_mending() => {
                    self.failures.extend(failure);
                    return forks;
                }
                None => self.failures.extend(failure),
            }
            forks.retain(|fork| !fork.ways.is_empty());
        }
    }

    fn distance(&self) -> usize {
        self.end.census.leftovers().count()
    }

    /// The failure that explains why the plan does not lower: its pass was for ops that are left.
    pub fn cause(&self) -> Option<&Failure> {
        self.failures.iter().find(|failure| {
            failure.before.census.leftovers().any(|(name, _)| self.end.census.has(name))
        })
    }
}

/// The plan that takes each rule's first way that works, and never turns back.
pub fn descend(start: &Rc<Trial>, planner: &Planner, deadline: Instant) -> Plan {
    let mut plan = Plan::start(start, planner);
    plan.finish(deadline);
    plan
}

/// The first plan that lowers the module, or else the one that gets closest.
pub fn search(start: &Rc<Trial>, planner: &Planner, deadline: Instant) -> Plan {
    let mut best = Plan::start(start, planner);
    let ways = OPENINGS.iter().map(|way| planner.opening(way, &start.census)).collect();
    let openings = Fork { before: best.clone(), ways };
    let mut forks = VecDeque::from(best.finish(deadline));
    forks.push_back(openings);
    while let Some(Fork { before, ways }) = forks.pop_front() {
        for way in ways {
            if best.lowers || Instant::now() > deadline {
                return best;
            }
            let mut plan = before.clone();
            if !plan.take(&way).is_ok_and(|closer| closer) {
                continue;
            }
            let further = plan.finish(deadline);
            // A module may need several other ways, and each of them then gets closer.
            if plan.lowers || (!plan.cut_short && plan.distance() < best.distance()) {
                best = plan;
                further.into_iter().rev().for_each(|fork| forks.push_front(fork));
            }
        }
    }
    best
}
