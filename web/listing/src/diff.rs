//! Which lines differ between two texts.

use crate::{
    alignment::{Hunk, align},
    renumbering::{Renumbering, masked},
};
use std::{
    collections::HashMap,
    iter,
    ops::Range,
    pin::pin,
    sync::Arc,
    task::{Context, Poll, Waker},
};

/// Lines of work between two pauses.
const SLICE: usize = 2048;

/// Renumbered values and changed indentation are no change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diff {
    pub old: Arc<str>,
    pub new: Arc<str>,
    pub(crate) hunks: Vec<Hunk>,
}

impl Diff {
    pub fn new(old: Arc<str>, new: Arc<str>) -> Self {
        let work = pin!(Self::paced(old, new, async || ()));
        match work.poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(diff) => diff,
            Poll::Pending => unreachable!("its pauses are empty"),
        }
    }

    /// Awaits `pause` every few milliseconds, so that a page can draw and take keys meanwhile.
    pub async fn paced(old: Arc<str>, new: Arc<str>, mut pause: impl AsyncFnMut()) -> Self {
        let lines = [&old, &new].map(|text| text.lines().collect::<Vec<_>>());
        let rough = masked_hunks(&lines, &mut pause).await;
        let hunks = with_other_operands(&lines, rough, &mut pause).await;
        Self { old, new, hunks }
    }

    pub fn removed(&self) -> usize {
        self.hunks.iter().map(|[removed, _]| removed.len()).sum()
    }

    pub fn added(&self) -> usize {
        self.hunks.iter().map(|[_, added]| added.len()).sum()
    }
}

/// The lines that differ in more than their values' names.
async fn masked_hunks(lines: &[Vec<&str>; 2], pause: &mut impl AsyncFnMut()) -> Vec<Hunk> {
    let mut known = HashMap::new();
    let mut numbers: [Vec<usize>; 2] = Default::default();
    for (lines, numbers) in lines.iter().zip(&mut numbers) {
        for slice in lines.chunks(SLICE) {
            for line in slice {
                let next = known.len();
                numbers.push(*known.entry(masked(line)).or_insert(next));
            }
            pause().await;
        }
    }
    align(&numbers, pause).await
}

/// Adds the lines that look alike, and use another value than they did.
async fn with_other_operands(
    [old, new]: &[Vec<&str>; 2],
    rough: Vec<Hunk>,
    pause: &mut impl AsyncFnMut(),
) -> Vec<Hunk> {
    let mut hunks: Vec<Hunk> = Vec::new();
    let mut push = |removed: Range<usize>, added: Range<usize>| match hunks.last_mut() {
        _ if removed.is_empty() && added.is_empty() => {}
        Some(last) if last[0].end == removed.start => {
            (last[0].end, last[1].end) = (removed.end, added.end);
        }
        _ => hunks.push([removed, added]),
    };
    let mut names = Renumbering::default();
    let mut next = (0, 0);
    let mut tick = async |at: usize| {
        if at.is_multiple_of(SLICE) {
            pause().await;
        }
    };
    let end = [old.len()..old.len(), new.len()..new.len()];
    for [removed, added] in rough.into_iter().chain(iter::once(end)) {
        for (a, b) in (next.0..removed.start).zip(next.1..) {
            tick(a).await;
            if !names.agrees(old[a], new[b]) {
                push(a..a + 1, b..b + 1);
            }
        }
        for a in removed.clone() {
            tick(a).await;
            names.removed(old[a]);
        }
        for b in added.clone() {
            tick(b).await;
            names.added(new[b]);
        }
        next = (removed.end, added.end);
        push(removed, added);
    }
    hunks
}
