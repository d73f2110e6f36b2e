//! The difference between two steps, as one listing.

use crate::{
    renumbering::{Renumbering, masked},
    words::words,
};
use imara_diff::{Algorithm, InternedInput};
use std::{hash::Hash, iter, ops::Range};

/// Unchanged lines kept on each side of a change.
const CONTEXT: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Same,
    Removed,
    Added,
    /// Stands for unchanged lines that are left out.
    Gap,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub change: Change,
    /// From 1: in the old text for a removed line, else in the new one.
    pub number: usize,
    pub text: String,
    /// The row that this one replaces or is replaced by.
    partner: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diff {
    pub rows: Vec<Row>,
}

impl Diff {
    /// Renumbered values and changed indentation are no change.
    pub fn new(old: &str, new: &str) -> Self {
        let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
        let mut diff = Self::default();
        let mut shown = 0;
        for (removed, added) in hunks(&old, &new) {
            diff.push_same(&new, shown..added.start, [!diff.rows.is_empty(), true]);
            shown = added.end;
            let (first, count) = (diff.rows.len(), removed.len());
            let paired = count == added.len();
            removed.for_each(|at| diff.push(Change::Removed, at, old[at]));
            added.for_each(|at| diff.push(Change::Added, at, new[at]));
            for row in (first..first + count).filter(|_| paired) {
                diff.rows[row].partner = Some(row + count);
                diff.rows[row + count].partner = Some(row);
            }
        }
        diff.push_same(&new, shown..new.len(), [!diff.rows.is_empty(), false]);
        diff
    }

    pub fn count(&self, change: Change) -> usize {
        self.rows.iter().filter(|row| row.change == change).count()
    }

    /// The bytes of a row that its partner lacks; none if the two have little in common.
    pub fn changed_words(&self, row: usize) -> Vec<Range<usize>> {
        let Row { text, partner: Some(partner), .. } = &self.rows[row] else { return Vec::new() };
        let cut = |text| words(text).take(2000).filter(|(_, word)| *word != " ").collect();
        let [ours, theirs]: [Vec<_>; 2] = [text, &self.rows[*partner].text].map(|text| cut(text));
        let diff = compare(ours.iter().map(|w| w.1), theirs.iter().map(|w| w.1));
        if diff.count_removals() as usize * 2 > ours.len() {
            return Vec::new();
        }
        let runs = diff.hunks().map(|hunk| indices(hunk.before)).filter(|run| !run.is_empty());
        runs.map(|run| ours[run.start].0.start..ours[run.end - 1].0.end).collect()
    }

    fn push(&mut self, change: Change, at: usize, text: &str) {
        self.rows.push(Row { change, number: at + 1, text: text.to_owned(), partner: None });
    }

    /// `borders` says whether a change comes before these lines, and whether one comes after.
    fn push_same(&mut self, lines: &[&str], range: Range<usize>, borders: [bool; 2]) {
        let [head, tail] = borders.map(|borders| if borders { CONTEXT } else { 0 });
        let gap = range.start + head..range.end.saturating_sub(tail);
        for at in range {
            if gap.len() <= CONTEXT || !gap.contains(&at) {
                self.push(Change::Same, at, lines[at]);
            } else if at == gap.start {
                self.push(Change::Gap, at, &format!("⋯ {} unchanged lines", gap.len()));
            }
        }
    }
}

fn compare<T: Eq + Hash + Default>(
    old: impl Iterator<Item = T>,
    new: impl Iterator<Item = T>,
) -> imara_diff::Diff {
    let mut input = InternedInput::default();
    input.update_before(old);
    input.update_after(new);
    // Masked lines repeat a great deal, which is the histogram algorithm's worst case.
    let mut diff = imara_diff::Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    diff
}

fn indices(range: Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// The runs of old lines that were replaced, each with the new lines in their place.
fn hunks(old: &[&str], new: &[&str]) -> Vec<(Range<usize>, Range<usize>)> {
    let diff = compare(old.iter().map(|line| masked(line)), new.iter().map(|line| masked(line)));
    let end = (old.len()..old.len(), new.len()..new.len());
    let rough = diff.hunks().map(|hunk| (indices(hunk.before), indices(hunk.after)));

    let mut hunks: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    let mut push = |removed: Range<usize>, added: Range<usize>| match hunks.last_mut() {
        _ if removed.is_empty() && added.is_empty() => {}
        Some(last) if last.0.end == removed.start => {
            (last.0.end, last.1.end) = (removed.end, added.end);
        }
        _ => hunks.push((removed, added)),
    };
    let mut names = Renumbering::default();
    let mut next = (0, 0);
    for (removed, added) in rough.chain(iter::once(end)) {
        for (a, b) in (next.0..removed.start).zip(next.1..) {
            if !names.agrees(old[a], new[b]) {
                push(a..a + 1, b..b + 1);
            }
        }
        old[removed.clone()].iter().for_each(|line| names.removed(line));
        new[added.clone()].iter().for_each(|line| names.added(line));
        next = (removed.end, added.end);
        push(removed, added);
    }
    hunks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(old: &str, new: &str, expected: &[&str]) {
        let changes = Diff::new(old, new).rows.into_iter().filter_map(|row| match row.change {
            Change::Same => None,
            Change::Removed => Some(format!("-{}", row.text)),
            Change::Added => Some(format!("+{}", row.text)),
            Change::Gap => Some(row.text),
        });
        assert_eq!(changes.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn renumbering_is_no_change() {
        check("%0 = a\n%1 = b\nc %1", "%0 = b\n  c %0", &["-%0 = a"]);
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

    #[test]
    fn words_of_a_replaced_line() {
        let diff = Diff::new("%0 = arith.addf %a, %b : f32", "%0 = llvm.fadd %a, %b : f32");
        let words = diff.changed_words(1).into_iter().map(|range| &diff.rows[1].text[range]);
        assert_eq!(words.collect::<Vec<_>>(), ["llvm.fadd"]);
    }
}
