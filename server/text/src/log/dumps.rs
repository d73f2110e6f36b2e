//! Finds the dumps in a log, among whatever else was printed.

use super::{
    header::Header,
    line::{OpLine, alias, closes_region, opens_region},
};
use crate::words::regex;
use regex::Regex;
use std::{borrow::Cow, sync::LazyLock};

static COLOUR: LazyLock<Regex> = LazyLock::new(|| regex(r"\x1b\[[0-9;?]*[a-zA-Z]"));

pub struct Dump {
    pub header: Header,
    /// The header's, from 1.
    pub line: usize,
    pub text: String,
    pub state: State,
    /// The first error that was printed since the dump before.
    pub error: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    /// The op has yet to begin. Aliases may come first.
    Awaited,
    /// So many regions are open. A dump that stays so was cut short.
    Open(usize),
    /// The aliases of locations may follow the op.
    Closed,
    /// After an empty line, only resources may.
    Parted,
    InResources,
    Ended,
    /// LLVM's own passes print the same header.
    LlvmIr,
}

/// The log without what a terminal or an editor has added.
pub fn plain(log: &str) -> Cow<'_, str> {
    let mut log = COLOUR.replace_all(log.trim_start_matches('\u{feff}'), "");
    // A progress bar's lone carriage returns must not count as lines.
    if !log.contains('\n') {
        log = log.replace('\r', "\n").into();
    }
    if log.contains('\u{a0}') { log.replace('\u{a0}', " ").into() } else { log }
}

/// A header with no IR under it is left out.
pub fn dumps(log: &str) -> impl Iterator<Item = Dump> {
    let mut lines = log.lines().map(|line| line.trim_end()).zip(1..);
    let (mut current, mut prefix, mut error) = (None::<Dump>, "", None);
    let all = std::iter::from_fn(move || {
        for (line, number) in lines.by_ref() {
            if let Some((before, header)) = Header::read(line) {
                prefix = before;
                let (text, state, error) = (String::new(), State::Awaited, error.take());
                match current.replace(Dump { header, line: number, text, state, error }) {
                    Some(finished) => return Some(finished),
                    None => continue,
                }
            }
            let line = without_prefix(line, prefix).unwrap_or(line);
            let is_taken = current.as_mut().is_some_and(|dump| dump.take(line));
            if !is_taken && error.is_none() && line.contains("error: ") {
                error = Some(line.chars().take(400).collect());
            }
        }
        current.take()
    });
    all.filter(|dump| dump.state != State::Awaited).map(|mut dump| {
        dump.text.truncate(dump.text.trim_end().len());
        dump.text.push('\n');
        dump
    })
}

/// CI systems begin each line as they begin the header's, but for the numbers in it.
fn without_prefix<'a>(mut line: &'a str, mut prefix: &str) -> Option<&'a str> {
    let is_digit = |c: char| c.is_ascii_digit();
    while let Some(next) = prefix.chars().next() {
        if line.is_empty() && prefix.trim().is_empty() {
            break;
        } else if is_digit(next) {
            line = line.trim_start().strip_prefix(is_digit)?.trim_start_matches(is_digit);
            prefix = prefix.trim_start_matches(is_digit);
        } else if next == ' ' && prefix.trim_start().starts_with(is_digit) {
            // Numbers are often padded to a width.
            prefix = prefix.trim_start();
        } else {
            (line, prefix) = (line.strip_prefix(next)?, &prefix[next.len_utf8()..]);
        }
    }
    Some(line)
}

fn is_llvm_ir(line: &str) -> bool {
    let starts = ["; ", "define ", "declare ", "source_filename ", "target ", "attributes #", "@"];
    starts.iter().any(|start| line.starts_with(start))
}

impl Dump {
    /// Adds the line to the text, if it is part of the dump.
    fn take(&mut self, line: &str) -> bool {
        let is_inner = line.starts_with([' ', '\t', '^', '}', '%', ']']) || line.is_empty();
        let (state, is_taken) = match self.state {
            State::Awaited if is_llvm_ir(line) => (State::LlvmIr, true),
            State::Awaited if OpLine::read(line).is_some() => {
                (if opens_region(line) { State::Open(1) } else { State::Closed }, true)
            }
            State::Awaited => (State::Awaited, alias(line).is_some()),
            State::Open(depth) if is_inner || OpLine::read(line).is_some() => {
                let depth = depth + usize::from(opens_region(line));
                let depth = depth - usize::from(closes_region(line));
                (if depth == 0 { State::Closed } else { State::Open(depth) }, true)
            }
            State::Closed | State::Parted if line == "{-#" => {
                self.text.push('\n');
                (State::InResources, true)
            }
            State::Closed if alias(line).is_some_and(|(_, value)| value.starts_with("loc(")) => {
                (State::Closed, true)
            }
            State::Closed | State::Parted if line.is_empty() => (State::Parted, false),
            State::Closed | State::Parted => (State::Ended, false),
            State::InResources if line == "#-}" => (State::Ended, true),
            State::InResources => (State::InResources, true),
            State::LlvmIr => {
                let is_label = line.split(' ').next().is_some_and(|word| word.ends_with(':'));
                (State::LlvmIr, is_inner || is_label || is_llvm_ir(line) || line.starts_with('!'))
            }
            state => (state, false),
        };
        self.state = state;
        if is_taken {
            self.text.push_str(line);
            self.text.push('\n');
        }
        is_taken
    }
}
