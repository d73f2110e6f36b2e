//! A file's text, with its lines.

use itertools::Itertools;
use lowerdeck_api::browser::Mark;
use serde::{Deserialize, Serialize};
use std::ops::Range;

pub struct Text {
    pub path: String,
    /// With no byte-order mark, and `\n` at the end of a line.
    pub all: String,
    starts: Vec<u32>,
    /// How many lines come before `all`, if that is only a part of the file.
    skipped: u32,
}

impl Text {
    pub fn new(path: &str, mut all: String) -> Self {
        if all.starts_with('\u{feff}') || all.contains('\r') {
            all = all.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        }
        let breaks = memchr::memchr_iter(b'\n', all.as_bytes()).map(|at| at as u32 + 1);
        let starts = std::iter::once(0).chain(breaks.filter(|&at| (at as usize) < all.len()));
        Self { path: path.to_owned(), starts: starts.collect(), all, skipped: 0 }
    }

    pub fn from_bytes(path: &str, bytes: Vec<u8>) -> Self {
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        Self::new(path, text)
    }

    pub fn after_lines(self, skipped: u32) -> Self {
        Self { skipped, ..self }
    }

    pub fn line_count(&self) -> u32 {
        self.skipped + self.starts.len() as u32
    }

    /// The end of the text, for a line past the last.
    pub fn start_of(&self, line: u32) -> usize {
        let start = self.starts.get(line.saturating_sub(self.skipped + 1) as usize);
        start.map_or(self.all.len(), |&at| at as usize)
    }

    pub fn range_of(&self, first: u32, last: u32) -> Range<usize> {
        self.start_of(first)..self.start_of(last.max(first).saturating_add(1))
    }

    pub fn lines(&self, first: u32, last: u32) -> &str {
        let lines = &self.all[self.range_of(first, last)];
        lines.strip_suffix('\n').unwrap_or(lines)
    }

    pub fn line(&self, line: u32) -> &str {
        self.lines(line, line)
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.skipped + self.starts.partition_point(|&start| start as usize <= offset) as u32
    }

    pub fn offset_of(&self, line: u32, column: u32) -> Option<usize> {
        let mut units = 0;
        let (at, _) = self.line(line).char_indices().find(|(_, letter)| {
            units += letter.len_utf16() as u32;
            units >= column
        })?;
        Some(self.start_of(line) + at)
    }

    pub fn mark(&self, range: Range<usize>) -> Mark {
        let line = self.line_at(range.start);
        let column = width(&self.all[self.start_of(line)..range.start]) + 1;
        let length = width(self.all[range].lines().next().unwrap_or_default());
        Mark { file: self.path.clone(), line, column, length }
    }

    /// Where a line declares a name: its first use that is not a qualifier.
    pub fn find_declared(&self, line: u32, name: &str) -> Range<usize> {
        let (text, start) = (self.line(line), self.start_of(line));
        let found = occurrences(text, name).find(|at| !text[at + name.len()..].starts_with("::"));
        found.map_or(start..start + text.len(), |at| start + at..start + at + name.len())
    }
}

/// The offset on disk of every so many lines, with which a part of a large file can be read alone.
#[derive(Default, Serialize, Deserialize)]
pub struct Milestones(Vec<u64>);

impl Milestones {
    const LINES: u32 = 128;

    pub fn of(bytes: &[u8]) -> Self {
        let starts = memchr::memchr_iter(b'\n', bytes).map(|at| at as u64 + 1);
        Self(std::iter::once(0).chain(starts).step_by(Self::LINES as usize).collect())
    }

    /// Bytes that hold these lines, and how many lines come before them.
    pub fn around(&self, first: u32, last: u32) -> Option<(Range<u64>, u32)> {
        let (from, to) = (first.saturating_sub(1) / Self::LINES, last / Self::LINES + 1);
        let end = self.0.get(to as usize).copied().unwrap_or(u64::MAX);
        Some((*self.0.get(from as usize)?..end, from * Self::LINES))
    }
}

/// In the units that a browser counts.
pub fn width(text: &str) -> u32 {
    (if text.is_ascii() { text.len() } else { text.encode_utf16().count() }) as u32
}

pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The letters, digits and underscores on both sides of an offset.
pub fn word_around(text: &str, offset: usize) -> Range<usize> {
    let (before, after) = text.as_bytes().split_at(offset);
    offset - before.iter().rev().take_while(|&&byte| is_word(byte)).count()
        ..offset + after.iter().take_while(|&&byte| is_word(byte)).count()
}

/// The offsets of a whole word.
pub fn occurrences<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let continues = |at: usize| text.as_bytes().get(at).is_some_and(|&byte| is_word(byte));
    memchr::memmem::find_iter(text.as_bytes(), word)
        .filter(move |&at| !continues(at.wrapping_sub(1)) && !continues(at + word.len()))
}

pub fn one_line(text: &str) -> String {
    itertools::join(text.split_whitespace(), " ")
}

pub fn cut(text: &str, most: usize) -> String {
    match text.len() > most {
        true => format!("{}…", &text[..text.floor_char_boundary(most)]),
        false => text.to_owned(),
    }
}

/// Takes off the indentation that the lines share. The first line follows `[{`, so it has no say.
pub fn unindent(text: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let filled = text.lines().skip(1).filter(|line| !line.trim().is_empty());
    let shared = filled.map(indent).min().unwrap_or(0);
    let lines = text.lines().map(|line| &line[indent(line).min(shared)..]);
    itertools::join(lines, "\n").trim().to_owned()
}

/// How much of two paths is the same, to choose among things of one name.
pub fn closeness(a: &str, b: &str) -> usize {
    a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count()
}

/// The `//` lines that lead up to a declaration, less their slashes.
pub fn comment_above(text: &Text, line: u32) -> String {
    let above = (1..line).rev().take(60).map(|line| text.line(line).trim());
    // A template's head, or a result's type, may stand between.
    let is_head = |line: &&str| {
        !line.is_empty()
            && !line.starts_with(['/', '#'])
            && !line.ends_with([';', '{', '}', ':', ','])
    };
    let comments = above.skip_while(is_head).map_while(|line| line.strip_prefix("//"));
    let comments = comments.take_while(|line| !line.starts_with("===")).collect_vec();
    let lines = comments.iter().rev().map(|line| line.trim_start_matches('/'));
    lines.map(|line| line.strip_prefix(' ').unwrap_or(line)).join("\n").trim().to_owned()
}
