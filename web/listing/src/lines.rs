//! A range of a text's lines, and the rows that show them in a diff.

use crate::{Change, Row, Side};
use std::{fmt, ops::Range, str::FromStr};

/// Of the new text, also in a diff. They count from 1, and `last` is one of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lines {
    pub first: usize,
    pub last: usize,
}

impl Lines {
    pub fn between(one: usize, other: usize) -> Self {
        Self { first: one.min(other), last: one.max(other) }
    }

    /// Those that a text of `count` lines has.
    pub fn within(self, count: usize) -> Option<Self> {
        (self.first <= count).then_some(Self { last: self.last.min(count), ..self })
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.first == self.last {
            true => write!(f, "{}", self.first),
            false => write!(f, "{}-{}", self.first, self.last),
        }
    }
}

impl FromStr for Lines {
    type Err = ();

    /// Also as other tools write them: `L4-L9`, `4..9`, `4–9`.
    fn from_str(text: &str) -> Result<Self, ()> {
        let words = text.split(|c| " -–.:,Ll".contains(c)).filter(|word| !word.is_empty());
        let numbers = words.map(|word| word.parse().ok().filter(|&number| number > 0));
        match numbers.collect::<Option<Vec<_>>>().as_deref() {
            Some(&[line]) => Ok(Self::between(line, line)),
            Some(&[one, other]) => Ok(Self::between(one, other)),
            _ => Err(()),
        }
    }
}

/// The rows of a diff, or none for a whole text, which has a row for each line.
#[derive(Clone, Copy)]
pub struct Rows<'a>(pub Option<&'a [Row]>);

impl Rows<'_> {
    /// None if a diff leaves the line out.
    pub fn exactly(self, line: usize) -> Option<usize> {
        let Some(rows) = self.0 else { return line.checked_sub(1) };
        rows.iter().position(|row| own_line(row) == Some(line))
    }

    /// The row that has a line, or the gap that stands for it.
    pub fn nearest(self, line: usize) -> usize {
        self.exactly(line).unwrap_or_else(|| {
            let rows = self.0.unwrap_or_default();
            let next = rows.iter().position(|row| own_line(row).is_some_and(|own| own > line));
            let before = &rows[..next.unwrap_or(rows.len())];
            before.iter().rposition(|row| row.change == Change::Gap).unwrap_or(0)
        })
    }

    /// With the removed rows that lead up to the first, since they are what it replaced.
    pub fn of(self, lines: Lines) -> Range<usize> {
        let (first, last) = (self.nearest(lines.first), self.nearest(lines.last));
        let before = self.0.unwrap_or_default().iter().take(first).rev();
        first - before.take_while(|row| row.change == Change::Removed).count()..last + 1
    }

    /// A removed row has no line of its own, and takes the next.
    pub fn line_at(self, row: usize) -> Option<usize> {
        let Some(rows) = self.0 else { return Some(row + 1) };
        let (before, after) = rows.split_at_checked(row)?;
        after.iter().chain(before.iter().rev()).find_map(own_line)
    }
}

fn own_line(row: &Row) -> Option<usize> {
    row.line.filter(|line| line.0 == Side::New).map(|line| line.1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Diff;

    #[test]
    fn ranges_as_other_tools_write_them() {
        for text in ["4-9", "L4-L9", "4..9", "9–4"] {
            assert_eq!(text.parse(), Ok(Lines::between(4, 9)), "{text}");
        }
        for text in ["", "0", "1-2-3", "four"] {
            assert_eq!(text.parse::<Lines>(), Err(()), "{text}");
        }
    }

    #[test]
    fn a_line_of_a_diff_takes_what_it_replaced_or_its_gap() {
        let old: String = (1..=100).map(|n| format!("line {n}\n")).collect();
        let all =
            Diff::new(old.clone().into(), old.replace("line 50\n", "other\n").into()).inline();
        let rows = Rows(Some(&all));
        let texts = |line| all[rows.of(Lines::between(line, line))].iter().map(|it| &*it.text);
        assert!(texts(50).eq(["line 50", "other"]));
        assert!(texts(3).eq(["⋯ 45 unchanged lines"]));
        assert!(texts(99).eq(["⋯ 46 unchanged lines"]));
        assert_eq!(rows.exactly(3), None);
        assert_eq!(rows.line_at(rows.nearest(50) - 1), Some(50));
    }
}
