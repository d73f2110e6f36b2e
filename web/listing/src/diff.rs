//! Which lines differ between two texts.

use crate::renumbering::{Renumbering, masked};
use imara_diff::{Algorithm, InternedInput, Token};
use std::{
    hash::Hash,
    iter,
    ops::Range,
    pin::pin,
    sync::Arc,
    task::{Context, Poll, Waker},
};

/// Lines of work between two pauses.
const SLICE: usize = 2048;

/// Old lines that were replaced, and the new lines in their place. Both count from 0.
pub type Hunk = [Range<usize>; 2];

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

pub fn compare<T: Eq + Hash + Default>(
    old: impl Iterator<Item = T>,
    new: impl Iterator<Item = T>,
) -> Vec<Hunk> {
    let mut input = InternedInput::default();
    input.update_before(old);
    input.update_after(new);
    hunks_of(&input)
}

fn hunks_of<T>(input: &InternedInput<T>) -> Vec<Hunk> {
    let mut diff = imara_diff::Diff::default();
    // Masked lines repeat a great deal, which is the histogram algorithm's worst case.
    diff.compute_with(Algorithm::Myers, &input.before, &input.after, input.interner.num_tokens());
    diff.postprocess_no_heuristic(input);
    let indices = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks().map(|hunk| [hunk.before, hunk.after].map(indices)).collect()
}

/// The lines that differ in more than their values' names.
async fn masked_hunks(lines: &[Vec<&str>; 2], pause: &mut impl AsyncFnMut()) -> Vec<Hunk> {
    let mut input = InternedInput::default();
    let mut tokens: [Vec<Token>; 2] = Default::default();
    for (lines, tokens) in lines.iter().zip(&mut tokens) {
        for slice in lines.chunks(SLICE) {
            tokens.extend(slice.iter().map(|line| input.interner.intern(masked(line))));
            pause().await;
        }
    }
    [input.before, input.after] = tokens;
    hunks_of(&input)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Change;

    #[track_caller]
    fn check(old: &str, new: &str, expected: &[&str]) {
        let rows = Diff::new(old.into(), new.into()).inline();
        let changes = rows.into_iter().filter_map(|row| match row.change {
            Change::Same | Change::Filler => None,
            Change::Removed => Some(format!("-{}", row.text)),
            Change::Added => Some(format!("+{}", row.text)),
            Change::Gap => Some(row.text),
        });
        assert_eq!(changes.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn renumbering_is_no_change() {
        check("%0 = a\n%1 = b\nc %1", "%0 = b\n  c %0", &["-%0 = a"]);
        check("%c-1_0 = a\nb %c-1_0", "%c-1 = a\nb %c-1", &[]);
    }

    #[test]
    fn another_operand_is_a_change() {
        let defined = "%0 = a\n%1 = b\n";
        let [old, new] = ["sub %0, %1", "sub %1, %0"].map(|line| format!("{defined}{line}"));
        check(&old, &new, &["-sub %0, %1", "+sub %1, %0"]);
    }

    #[test]
    fn a_use_of_a_merged_value_is_a_change() {
        check(
            "%0 = a\n%1 = a\nb %0, %1",
            "%0 = a\nb %0, %0",
            &["-%1 = a", "-b %0, %1", "+b %0, %0"],
        );
    }

    #[test]
    fn far_lines_fold() {
        let old: String = (0..100).map(|n| format!("line {n}\n")).collect();
        let expected = ["⋯ 46 unchanged lines", "-line 50", "+other", "⋯ 45 unchanged lines"];
        check(&old, &old.replace("line 50", "other"), &expected);
        check(&old, &old, &["⋯ 100 unchanged lines"]);
        check("", "a", &["+a"]);
    }
}
