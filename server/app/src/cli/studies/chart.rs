//! Points, drawn in a terminal with the dots of Braille.

use crate::cli::figures::three_digits;
use lowerdeck_api::study::Range;
use std::io::{self, Write};

const COLUMNS: usize = 64;
/// The bit of each dot in a character, by row and column.
const DOTS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

pub struct Chart<'a> {
    /// Rising, and at least two.
    pub xs: &'a [f64],
    pub is_logarithmic: bool,
    pub rows: usize,
}

impl Chart<'_> {
    /// Leaves out a point that is outside `scale`.
    pub fn draw(&self, ys: &[f64], scale: Range, out: &mut dyn Write) -> io::Result<()> {
        let (first, last) = (self.xs[0], self.xs[self.xs.len() - 1]);
        let along = |x: f64| if self.is_logarithmic { x.ln() } else { x };
        let across = Range { from: along(first), to: along(last) };
        let mut cells = vec![[0; COLUMNS]; self.rows];
        for (&x, &y) in self.xs.iter().zip(ys).filter(|it| (scale.from..=scale.to).contains(it.1)) {
            let column = dot(along(x), across, 2 * COLUMNS);
            let row = 4 * self.rows - 1 - dot(y, scale, 4 * self.rows);
            cells[row / 4][column / 2] |= DOTS[row % 4][column % 2];
        }
        for (index, row) in cells.iter().enumerate() {
            let (label, edge) = match index {
                0 => (three_digits(scale.to), '┤'),
                _ if index + 1 == self.rows => (three_digits(scale.from), '┤'),
                _ => (String::new(), '│'),
            };
            let marks: String = row.iter().map(|&dots| braille(dots)).collect();
            writeln!(out, "{label:>10} {edge}{}", marks.trim_end())?;
        }
        let axis = if self.is_logarithmic { "x, logarithmic" } else { "x" };
        let (first, last, middle) = (three_digits(first), three_digits(last), COLUMNS - 20);
        writeln!(out, "{:10} └{}", "", "─".repeat(COLUMNS))?;
        writeln!(out, "{:12}{first:<10}{axis:^middle$}{last:>10}", "")
    }
}

/// Which of `count` dots a value falls on. Halved, the ends' distance cannot overflow.
fn dot(value: f64, Range { from, to }: Range, count: usize) -> usize {
    let share = if from < to { (value / 2.0 - from / 2.0) / (to / 2.0 - from / 2.0) } else { 0.5 };
    ((share * count as f64) as usize).min(count - 1)
}

fn braille(dots: u8) -> char {
    char::from_u32(0x2800 + u32::from(dots)).filter(|_| dots != 0).unwrap_or(' ')
}
