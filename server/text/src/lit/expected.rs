//! `expected-error` and its kin.

use crate::words::regex;
use lowerdeck_api::Severity;
use regex::Regex;
use std::sync::LazyLock;

static ANNOTATION: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"expected-(?<level>error|note|remark|warning)(?<pattern>-re)? *",
        r"(?:@(?<place>[+-]\d+|above|below|unknown))? *\{\{(?<text>.*)\}\}\s*$",
    ))
});

pub struct Expectation {
    /// Its own, from 1.
    pub line: usize,
    /// That of the diagnostic, unless it has no place.
    pub target: Option<usize>,
    pub severity: Severity,
    pub text: String,
    is_pattern: bool,
}

impl Expectation {
    pub fn is_met_by(&self, message: &str) -> bool {
        let pattern = || as_regex(&self.text).and_then(|it| Regex::new(&it).ok());
        match self.is_pattern {
            true => pattern().is_some_and(|it| it.is_match(message)),
            false => message.contains(&self.text),
        }
    }
}

/// Of a text that has its patterns between double braces.
pub(super) fn as_regex(text: &str) -> Option<String> {
    let mut pieces = text.split("{{");
    let first = regex::escape(pieces.next()?);
    pieces.try_fold(first, |all, piece| {
        let (pattern, literal) = piece.split_once("}}")?;
        Some(format!("{all}(?:{pattern}){}", regex::escape(literal)))
    })
}

pub fn expectations(text: &str) -> Vec<Expectation> {
    let found: Vec<_> = text.lines().map(|line| ANNOTATION.captures(line)).collect();
    let plain: Vec<_> = (1..=found.len()).filter(|line| found[line - 1].is_none()).collect();
    let read = |(found, line): (&Option<regex::Captures<'_>>, usize)| {
        let (found, next) = (found.as_ref()?, plain.partition_point(|&it| it < line));
        let target = match found.name("place").map(|it| it.as_str()) {
            None => Some(line),
            Some("above") => plain[..next].last().copied(),
            Some("below") => plain.get(next).copied(),
            Some(offset) => offset.parse().ok().and_then(|it| line.checked_add_signed(it)),
        };
        let severity = match &found["level"] {
            "error" => Severity::Error,
            "warning" => Severity::Warning,
            _ => Severity::Note,
        };
        let (text, is_pattern) = (found["text"].into(), found.name("pattern").is_some());
        Some(Expectation { line, target, severity, text, is_pattern })
    };
    found.iter().zip(1..).filter_map(read).collect()
}
