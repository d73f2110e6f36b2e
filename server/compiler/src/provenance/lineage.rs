//! The family tree of a trace's lines. It needs no MLIR.

use lowerdeck_api::{Provenance, RelatedLines, StepIndex};
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
};

/// Each line of a step that has an op, with a line of the step before that it comes from.
pub type Edges = Vec<(u32, u32)>;

#[derive(Serialize, Deserialize)]
pub struct Lineage {
    /// `None` for the source, and for a step that changed nothing.
    steps: Vec<Option<Edges>>,
}

impl Lineage {
    pub(super) fn new(steps: Vec<Option<Edges>>) -> Self {
        Self { steps }
    }

    /// The line of the op that a line is part of: an op may take several.
    fn op_at(&self, step: StepIndex, line: u32) -> Option<u32> {
        let made = self.steps[..=step].iter().flatten().next_back().into_iter().flatten();
        let next = self.steps[step + 1..].iter().flatten().next().into_iter().flatten();
        made.map(|edge| edge.0).chain(next.map(|edge| edge.1)).filter(|&at| at <= line).max()
    }

    /// For each line of step `to` that has an op: whether all that it comes from is among some
    /// lines of the earlier step `from`.
    pub fn heirs(
        &self,
        from: StepIndex,
        lines: RangeInclusive<u32>,
        to: StepIndex,
    ) -> BTreeMap<u32, bool> {
        let own = self.steps.get(from).into_iter().flatten().flatten();
        let mut known: BTreeMap<_, _> = own.map(|edge| (edge.0, lines.contains(&edge.0))).collect();
        for edges in self.steps.iter().take(to + 1).skip(from + 1).flatten() {
            let mut next = BTreeMap::new();
            for (child, parent) in edges {
                *next.entry(*child).or_insert(true) &= known.get(parent) == Some(&true);
            }
            known = next;
        }
        known
    }

    /// `None` if there is no such step. The ops' names are left for the caller.
    pub fn of(&self, step: StepIndex, line: u32) -> Option<Provenance> {
        self.steps.get(step)?;
        let mut lines = vec![BTreeSet::new(); self.steps.len()];
        lines[step].extend(self.op_at(step, line));
        let across = |edges: &Option<Edges>, from: &BTreeSet<u32>, backwards: bool| match edges {
            None => from.clone(),
            Some(edges) => (edges.iter())
                .map(|&(child, parent)| if backwards { (child, parent) } else { (parent, child) })
                .filter_map(|(known, other)| from.contains(&known).then_some(other))
                .collect(),
        };
        for index in (0..step).rev() {
            lines[index] = across(&self.steps[index + 1], &lines[index + 1], true);
        }
        for index in step + 1..self.steps.len() {
            lines[index] = across(&self.steps[index], &lines[index - 1], false);
        }
        let related = |(step, lines): (usize, BTreeSet<u32>)| RelatedLines {
            step,
            lines: lines.into_iter().map(|line| line as usize).collect(),
            ops: Vec::new(),
        };
        Some(Provenance { steps: lines.into_iter().enumerate().map(related).collect() })
    }
}
