//! What an `*-opt` program prints, besides the dumps that `log` reads.

mod heads;
mod help;
mod locations;

pub use heads::declarations;
pub use help::{passes, version};
pub use locations::{STDIN, source_lines, without_locations};

use crate::{pipeline, words::regex};
use lowerdeck_api::Severity;
use regex::Regex;
use std::{
    collections::{HashMap, VecDeque},
    sync::LazyLock,
    time::Duration,
};

pub struct Said {
    pub severity: Severity,
    /// The line and the column in its standard input.
    pub place: Option<(usize, usize)>,
    pub message: String,
}

/// The diagnostics among what it has written to its standard error.
pub fn diagnostics(printed: &str) -> impl Iterator<Item = Said> {
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"^(?:(?<file>[^\s:][^:]*):(?<line>\d+)(?::(?<column>\d+))?: )?(?<level>error|warning|remark|note): (?<message>.*)",
        )
    });
    printed.lines().filter(|line| !line.starts_with([' ', '#'])).filter_map(|line| {
        let found = LINE.captures(line)?;
        let severity = match &found["level"] {
            "error" => Severity::Error,
            "warning" => Severity::Warning,
            _ => Severity::Note,
        };
        let number = |name| found.name(name)?.as_str().parse().ok();
        let is_ours = found.name("file").is_some_and(|it| it.as_str() == STDIN);
        let place = number("line").zip(number("column")).filter(|_| is_ours);
        Some(Said { severity, place, message: found["message"].to_owned() })
    })
}

/// The last thing that it has said. That leaves out its report of times, and the lines about its
/// own command that LLVM adds to a crash.
pub fn last_words(printed: &str) -> impl Iterator<Item = &str> {
    let end = printed.rfind("Execution time report").and_then(|at| printed[..at].rfind("===-"));
    let said = printed[..end.unwrap_or(printed.len())].rsplit("\n\n");
    let last = said.into_iter().find(|it| !it.trim().is_empty()).unwrap_or_default();
    last.lines().filter(|it| !it.contains("Program arguments:") && !it.starts_with("PLEASE submit"))
}

/// From `--mlir-timing`: for each class of pass, its times in the order of the pipeline.
pub fn times(printed: &str) -> HashMap<String, VecDeque<Duration>> {
    static ROW: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?m)(\d+\.\d+) \( *[\d.]+%\) +([^\d\s].*)$"));
    let report = printed.rsplit_once("Execution time report").map_or("", |it| it.1);
    let mut times = HashMap::<_, VecDeque<_>>::new();
    for row in ROW.captures_iter(report) {
        let took = row[1].parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
        times.entry(row[2].to_owned()).or_default().push_back(took.unwrap_or_default());
    }
    times
}

/// From `--dump-pass-pipeline`: the passes that a pipeline comes to.
pub fn expansion(printed: &str) -> Vec<pipeline::Entry> {
    let text = printed.split_once(" passes:").map_or("", |it| it.1);
    pipeline::parse(text.split("\n\n").next().unwrap_or_default()).unwrap_or_default()
}
