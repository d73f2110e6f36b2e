//! Reads what FileCheck and `--verify-diagnostics` say, as verdicts on a test's lines.

use super::{expected::expectations, script::FILE_NAME};
use crate::words::regex;
use lowerdeck_api::question::{Looked, Mark};
use regex::Regex;
use std::{collections::BTreeSet, sync::LazyLock};

/// Around each line that FileCheck points at.
const MARGIN: usize = 3;
const MAX_COLUMNS: usize = 300;

static SAID: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"(?m)^(?:within split at \S+:(?<start>\d+) offset |(?<file>[^:\n]+)):(?<line>\d+):\d+: ",
        r"(?<level>error|remark|note): (?<message>.*)",
    ))
});

fn line_of(found: &regex::Captures<'_>) -> usize {
    let number = |name| found.name(name).and_then(|it| it.as_str().parse().ok()).unwrap_or(1_usize);
    number("start").saturating_add(number("line")).saturating_sub(1)
}

/// `said` is of a run with `-vv`, and `read` what it checked. The pattern of a flag is at line 0.
pub fn of_file_check(said: &str, read: &str) -> Vec<Mark> {
    let mut marks = Vec::<(Mark, Vec<(usize, String)>)>::new();
    for found in SAID.captures_iter(said) {
        let (line, message) = (line_of(&found), found["message"].to_owned());
        let file = found.name("file").map_or("", |it| it.as_str());
        match (&found["level"], marks.last_mut()) {
            ("note", Some((_, notes))) if file == "<stdin>" => notes.push((line, message)),
            ("note", _) => {}
            _ if message.starts_with("implicit EOF") => {}
            (level, _) => {
                let (line, passed) = (if file == FILE_NAME { line } else { 0 }, level == "remark");
                let message = if passed { String::new() } else { message };
                marks.push((Mark { line, passed, message, looked: None }, Vec::new()));
            }
        }
    }
    let read: Vec<_> = read.lines().collect();
    let placed = |(mark, notes): (Mark, Vec<(usize, String)>)| Mark {
        looked: (!mark.passed && !notes.is_empty()).then(|| looked(notes, &read)),
        ..mark
    };
    marks.into_iter().filter(|it| it.0.line > 0 || !it.0.passed).map(placed).collect()
}

fn looked(mut notes: Vec<(usize, String)>, read: &[&str]) -> Looked {
    // It may point at the very end, which is no line.
    notes.iter_mut().for_each(|it| it.0 = it.0.min(read.len()));
    let near: BTreeSet<_> =
        notes.iter().flat_map(|it| it.0.saturating_sub(MARGIN)..=it.0 + MARGIN).collect();
    let line =
        |at: usize| Some((at, read.get(at.checked_sub(1)?)?.chars().take(MAX_COLUMNS).collect()));
    Looked { lines: near.into_iter().filter_map(line).collect(), notes }
}

/// What it does not complain of has been met.
pub fn of_verifier(said: &str, source: &str) -> Vec<Mark> {
    let errors = SAID.captures_iter(said).filter(|it| &it["level"] == "error");
    let failed = errors.map(|it| (line_of(&it), false, it["message"].to_owned()));
    let met = expectations(source).into_iter().map(|it| (it.line, true, String::new()));
    let mark = |(line, passed, message)| Mark { line, passed, message, looked: None };
    failed.chain(met).map(mark).collect()
}
