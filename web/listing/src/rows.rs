//! A diff as the rows of one listing, or of two that stand side by side.

use crate::{Diff, alignment::compare, words::words};
use std::ops::Range;

/// Unchanged lines kept on each side of a change.
const CONTEXT: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Old,
    New,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Same,
    Removed,
    Added,
    /// Stands for unchanged lines that are left out.
    Gap,
    /// Faces a line that only the other side has.
    Filler,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub change: Change,
    /// The text that it is a line of, and its number there, from 1.
    pub line: Option<(Side, usize)>,
    pub text: String,
    /// The line that this one replaces or is replaced by.
    partner: Option<String>,
}

impl Row {
    fn between(change: Change, text: String) -> Self {
        Self { change, line: None, text, partner: None }
    }

    /// The bytes that its partner lacks; none if the two have little in common.
    pub fn changed_words(&self) -> Vec<Range<usize>> {
        let Some(partner) = &self.partner else { return Vec::new() };
        let cut = |text| words(text).take(2000).filter(|(_, word)| *word != " ").collect();
        let [ours, theirs]: [Vec<_>; 2] = [&self.text, partner].map(|text| cut(text));
        let hunks = compare(ours.iter().map(|w| w.1), theirs.iter().map(|w| w.1));
        let runs = hunks.into_iter().map(|[run, _]| run).filter(|run| !run.is_empty());
        if runs.clone().map(|run| run.len()).sum::<usize>() * 2 > ours.len() {
            return Vec::new();
        }
        runs.map(|run| ours[run.start].0.start..ours[run.end - 1].0.end).collect()
    }
}

impl Diff {
    pub fn inline(&self) -> Vec<Row> {
        self.inline_with(CONTEXT)
    }

    /// With no line left out.
    pub fn unfolded(&self) -> Vec<Row> {
        self.inline_with(usize::MAX / 2)
    }

    fn inline_with(&self, context: usize) -> Vec<Row> {
        let mut rows = Vec::new();
        self.each_run(context, |[old, new]| {
            rows.extend(old.into_iter().filter(|row| row.change == Change::Removed).chain(new));
        });
        rows
    }

    /// The old text's rows and the new one's, as many of each.
    pub fn side_by_side(&self) -> [Vec<Row>; 2] {
        let mut sides: [Vec<Row>; 2] = Default::default();
        self.each_run(CONTEXT, |run| {
            let length = sides[0].len() + run[0].len().max(run[1].len());
            for (side, rows) in sides.iter_mut().zip(run) {
                side.extend(rows);
                side.resize(length, Row::between(Change::Filler, String::new()));
            }
        });
        sides
    }

    /// Gives both sides of each run of unchanged lines, and of each run of changed ones.
    fn each_run(&self, context: usize, mut take: impl FnMut([Vec<Row>; 2])) {
        const SIDES: [Side; 2] = [Side::Old, Side::New];
        let lines = [&self.old, &self.new].map(|text| text.lines().collect::<Vec<_>>());
        let row = |change, side: Side, at: usize, partner: Option<usize>| Row {
            change,
            line: Some((side, at + 1)),
            text: lines[side as usize][at].to_owned(),
            partner: partner.map(|at| lines[1 - side as usize][at].to_owned()),
        };
        let end = [0, 1].map(|side| lines[side].len()..lines[side].len());
        let mut shown = [0, 0];
        for (index, hunk) in self.hunks.iter().chain([&end]).enumerate() {
            let count = hunk[0].start - shown[0];
            let [head, tail] =
                [index > 0, index < self.hunks.len()].map(|borders| usize::from(borders) * context);
            let hidden = count.saturating_sub(head + tail);
            take(SIDES.map(|side| {
                let same = |at| row(Change::Same, side, shown[side as usize] + at, None);
                if hidden <= context {
                    return (0..count).map(same).collect();
                }
                let gap = Row::between(Change::Gap, format!("⋯ {hidden} unchanged lines"));
                (0..head).map(same).chain([gap]).chain((count - tail..count).map(same)).collect()
            }));
            let paired = hunk[0].len() == hunk[1].len();
            take(SIDES.map(|side| {
                let change = [Change::Removed, Change::Added][side as usize];
                let lines = hunk[side as usize].clone().zip(hunk[1 - side as usize].start..);
                lines.map(|(at, other)| row(change, side, at, paired.then_some(other))).collect()
            }));
            shown = [hunk[0].end, hunk[1].end];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_of_a_replaced_line() {
        let (old, new) = ("%0 = arith.addf %a, %b : f32", "%0 = llvm.fadd %a, %b : f32");
        let row = &Diff::new(old.into(), new.into()).inline()[1];
        let words = row.changed_words().into_iter().map(|range| &row.text[range]);
        assert_eq!(words.collect::<Vec<_>>(), ["llvm.fadd"]);
    }

    #[test]
    fn each_side_keeps_its_own_names_and_numbers() {
        let diff = Diff::new("%0 = a\n%1 = b\nc %1".into(), "%0 = b\nc %0\nd".into());
        let show = |row: Row| format!("{} {}", row.line.map_or(0, |line| line.1), row.text);
        let sides = diff.side_by_side().map(|rows| rows.into_iter().map(show).collect::<Vec<_>>());
        assert_eq!(sides[0], ["1 %0 = a", "2 %1 = b", "3 c %1", "0 "]);
        assert_eq!(sides[1], ["0 ", "1 %0 = b", "2 c %0", "3 d"]);
    }
}
