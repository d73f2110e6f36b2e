//! The text that MLIR is given, and the way back from a place in it to the text as submitted.

use crate::{pasted::unwrapped, upgrade::Upgrade, weights, words::regex};
use lowerdeck_api::{Diagnostic, ElemType, Position, Target};
use regex::Regex;
use std::sync::LazyLock;

/// The file that the source's locations name.
pub const INPUT_NAME: &str = "input.mlir";

/// What a template's placeholders become.
#[derive(Clone, Copy)]
pub struct Placeholders {
    pub target: Target,
    pub elem_type: ElemType,
    pub output_type: ElemType,
}

/// Every edit stays within its line, so lines keep their numbers.
static EDITS: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"(?m)^[ \t]*(?:module\s*\{[ \t]*)?(?<func>(?:builtin\.)?func)[ \t]+[@p]",
        r"|^[ \t]*(?<lit>RUN:.*)",
        r"|(?<space>[\u{a0}\u{202f}])|(?<invisible>[\u{feff}\u{200b}\x0c\x1a]|\x1b\[[0-9;]*m)",
        r"|(?<quote>[\u{201c}\u{201d}])",
        r"|(?<placeholder>platform|_?elem_type|_?output_type|scalar_type)",
    ))
});

static SEPARATOR: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^[ \t]*// -----[ \t]*$"));

/// `marker` stands in for `// -----`.
pub fn count_parts(text: &str, marker: Option<&str>) -> usize {
    parts(&cleaned(text), marker).len()
}

/// A marker of the user's may stand anywhere, but for the `RUN:` line that names it.
fn parts<'a>(text: &'a str, marker: Option<&str>) -> Vec<&'a str> {
    let Some(marker) = marker else { return SEPARATOR.split(text).collect() };
    let (mut parts, mut start, mut line_start) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        for (at, _) in
            line.match_indices(marker).take(if line.contains("RUN:") { 0 } else { usize::MAX })
        {
            parts.push(&text[start..line_start + at]);
            start = line_start + at + marker.len();
        }
        line_start += line.len();
    }
    parts.into_iter().chain([&text[start..]]).collect()
}

/// A template with its placeholders filled in.
pub fn expand(template: &str, placeholders: Placeholders) -> String {
    Source::new(template, Some(placeholders)).text
}

/// With Unix line ends, and out of any fences and quote marks.
pub fn cleaned(text: &str) -> String {
    static BREAK: LazyLock<Regex> = LazyLock::new(|| regex(r"\r\n?"));
    unwrapped(BREAK.replace_all(text.trim_start_matches('\u{feff}'), "\n").into_owned())
}

fn line_starts(text: &str) -> Vec<usize> {
    [0].into_iter().chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1)).collect()
}

pub struct Source {
    /// What MLIR parses.
    pub text: String,
    submitted: String,
    /// What led from the submitted text to `text`: the cleaning up, then any upgrade.
    rounds: Vec<Vec<Edit>>,
    lines: Vec<usize>,
    submitted_lines: Vec<usize>,
}

/// A range of a text, and the range of the next text that took its place.
struct Edit {
    old: std::ops::Range<usize>,
    new: std::ops::Range<usize>,
}

impl Source {
    /// One part of a text that `// -----` cuts up, counted from 1.
    pub fn of_part(
        text: &str,
        part: usize,
        marker: Option<&str>,
        fill: Option<Placeholders>,
    ) -> Result<Self, Diagnostic> {
        Ok(Self::new(&only_part(&cleaned(text), part, marker)?, fill))
    }

    pub fn new(text: &str, fill: Option<Placeholders>) -> Self {
        let submitted = cleaned(text);
        let (mut text, mut edits, mut copied) = (String::with_capacity(submitted.len()), vec![], 0);
        let mut strings = StringScanner::default();
        let pieces = weights::pieces_around(&submitted);
        let all = pieces.flat_map(|(at, piece)| EDITS.captures_iter(piece).map(move |it| (at, it)));
        for (at, found) in all {
            let kinds = ["func", "lit", "space", "invisible", "quote", "placeholder"];
            let Some((kind, old)) = kinds.iter().find_map(|&k| Some((k, found.name(k)?))) else {
                continue;
            };
            let (word, old) = (old.as_str(), at + old.start()..at + old.end());
            let new = match (kind, fill) {
                ("placeholder", Some(fill)) => fill.value_of(word),
                ("placeholder" | "func", None) => continue,
                // Templates are kept in this form, so there it is no news.
                ("func", _) => "func.func".into(),
                _ if strings.is_inside(&submitted, old.start) => continue,
                ("space", _) => " ".into(),
                ("quote", _) => "\"".into(),
                _ => String::new(),
            };
            text += &submitted[copied..old.start];
            copied = old.end;
            edits.push(Edit { old, new: text.len()..text.len() + new.len() });
            text += &new;
        }
        text += &submitted[copied..];
        let (lines, submitted_lines) = (line_starts(&text), line_starts(&submitted));
        Self { text, submitted, rounds: vec![edits], lines, submitted_lines }
    }

    pub fn upgrade(&mut self, upgrade: &Upgrade) {
        let (mut old_end, mut new_end) = (0, 0);
        let edits = upgrade.edits.iter().map(|edit| {
            let start = new_end + (edit.old.start - old_end);
            (old_end, new_end) = (edit.old.end, start + edit.new.len());
            Edit { old: edit.old.clone(), new: start..new_end }
        });
        self.rounds.push(edits.collect());
        self.text = upgrade.apply(&self.text);
        self.lines = line_starts(&self.text);
    }

    pub fn is_upgraded(&self) -> bool {
        self.rounds.len() > 1
    }

    /// The byte of `text` at a line and a column as MLIR counts them: in bytes, from 1.
    pub fn offset(&self, line: usize, column: usize) -> Option<usize> {
        let start = self.lines.get(line.checked_sub(1)?)?;
        Some(self.text.floor_char_boundary(start + column.saturating_sub(1)))
    }

    /// Undoes [`Self::offset`].
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let line = self.lines.partition_point(|&start| start <= offset);
        (line, offset - self.lines[line - 1] + 1)
    }

    /// Where a byte of `text` came from.
    pub fn position(&self, offset: usize) -> Position {
        let offset = self.rounds.iter().rev().fold(offset, |offset, edits| {
            match edits[..edits.partition_point(|edit| edit.new.start <= offset)].last() {
                Some(edit) if offset < edit.new.end => edit.old.start,
                Some(edit) => edit.old.end + (offset - edit.new.end),
                None => offset,
            }
        });
        let offset = self.submitted.floor_char_boundary(offset);
        let line = self.submitted_lines.partition_point(|&start| start <= offset);
        let before = &self.submitted[self.submitted_lines[line - 1]..offset];
        Position { line, column: before.chars().count() + 1 }
    }
}

impl Placeholders {
    fn value_of(self, placeholder: &str) -> String {
        match placeholder {
            "_elem_type" => format!("_{}", self.elem_type),
            "elem_type" => self.elem_type.mlir().into(),
            "scalar_type" => self.elem_type.real().mlir().into(),
            "_output_type" => format!("_{}", self.output_type),
            "output_type" => self.output_type.mlir().into(),
            _ => self.target.name().to_uppercase(),
        }
    }
}

/// One part, on the lines that it has in the whole.
fn only_part(text: &str, part: usize, marker: Option<&str>) -> Result<String, Diagnostic> {
    let parts = parts(text, marker);
    let chosen = parts.get(part - 1).ok_or_else(|| {
        let (count, marker) = (parts.len(), marker.unwrap_or("// -----"));
        let message = format!("There is no part {part}: `{marker}` cuts this text into {count}.");
        Diagnostic::bad_setting("part", message)
    })?;
    let lines_before = parts[..part - 1].iter().map(|part| part.matches('\n').count()).sum();
    Ok("\n".repeat(lines_before) + chosen)
}

/// Tells whether a byte is in a string literal. Offsets must come in rising order.
#[derive(Default)]
pub struct StringScanner {
    scanned: usize,
    inside: bool,
    escaped: bool,
}

impl StringScanner {
    pub fn is_inside(&mut self, text: &str, offset: usize) -> bool {
        for byte in text[self.scanned..offset].bytes() {
            self.inside = byte != b'\n' && self.inside != (byte == b'"' && !self.escaped);
            self.escaped = byte == b'\\' && !self.escaped;
        }
        self.scanned = offset;
        self.inside
    }
}
