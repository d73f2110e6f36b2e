//! Decides when a way round one of upstream's faults is due: just before a pass that has the fault,
//! if the module has an op that it would spoil.

use crate::census::Census;
use lowerdeck_passes::faults::{FAULTS, Fault};
use lowerdeck_text::{
    matches,
    pipeline::{self, Entry},
};

#[derive(Clone)]
pub struct Detours {
    /// For each fault, the fewest such ops seen since its way ran. Only new ones call for it again.
    left: Vec<usize>,
    running: Option<usize>,
}

impl Default for Detours {
    fn default() -> Self {
        Self { left: vec![0; FAULTS.len()], running: None }
    }
}

impl Detours {
    /// What has to run before any of these passes may.
    pub fn next(&mut self, census: &Census, passes: &[Entry]) -> Option<&'static str> {
        for (index, (fault, left)) in FAULTS.iter().zip(&mut self.left).enumerate() {
            let count = census.count(fault.mark);
            *left = if self.running == Some(index) { count } else { count.min(*left) };
        }
        self.running = self.first_due(census, passes, FAULTS.len());
        Some(FAULTS[self.running?].way)
    }

    /// Whether the last way that was given is a detour.
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Among the first `count` faults. Its own way may have to wait for an earlier one's.
    fn first_due(&self, census: &Census, passes: &[Entry], count: usize) -> Option<usize> {
        let is_due = |&at: &usize| {
            census.count(FAULTS[at].mark) > self.left[at] && has_culprit(FAULTS[at], passes)
        };
        let due = (0..count).find(is_due)?;
        let way = pipeline::parse(FAULTS[due].way).unwrap_or_default();
        self.first_due(census, &way, due).or(Some(due))
    }
}

/// Every way round that is due before these passes, for a module that no pass has had yet.
pub fn all_before(census: &Census, passes: &[Entry]) -> Vec<&'static str> {
    let due = FAULTS.iter().filter(|fault| census.has(fault.mark) && has_culprit(fault, passes));
    due.map(|fault| fault.way).collect()
}

fn has_culprit(fault: &Fault, passes: &[Entry]) -> bool {
    passes.iter().any(|pass| matches(fault.culprits, &pass.name))
}
