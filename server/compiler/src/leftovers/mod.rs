//! Says what stands between a module and LLVM IR, and how it came to be there.

mod casts;

use crate::{census::Census, planner::passes_for, report::Reporter};
use casts::CAST;
use itertools::Itertools;
use lowerdeck_api::{Diagnostic, Kind};
use lowerdeck_mlir::Op;
use lowerdeck_text::{pipeline, words};
use std::collections::HashMap;

const MAX_NAMED: usize = 12;
const MAX_LINES: usize = 8;
const MAX_CASTS: usize = 3;

/// The passes that have run, and which of them brought in each kind of op.
#[derive(Default)]
pub struct History {
    passes: Vec<String>,
    /// An op of the source has no entry, unless it went and came back.
    brought_in: HashMap<&'static str, usize>,
}

fn first_pass(passes: &str) -> String {
    let entries = pipeline::parse(passes).unwrap_or_default();
    entries.into_iter().next().map(|entry| entry.name).unwrap_or_default()
}

impl History {
    pub fn record(&mut self, pass: &str, before: &Census, after: &Census) {
        let new = after.ops().map(|(name, _)| name).filter(|name| before.tally(name).is_none());
        self.brought_in.extend(new.map(|name| (name, self.passes.len())));
        self.passes.push(pass.to_owned());
    }

    /// " `tosa-to-linalg` brought it in.", or nothing for an op of the source.
    fn origin(&self, op: Op) -> String {
        let pass = self.brought_in.get(op.name()).map(|&at| &self.passes[at]);
        pass.map_or(String::new(), |pass| format!(" `{pass}` brought it in."))
    }

    /// Tells a pass that is missing from one that ran too early, or to no effect.
    fn advice(&self, op: Op) -> String {
        let origin = self.origin(op);
        let Some(passes) = passes_for(op) else { return origin };
        let name = first_pass(passes);
        match self.passes.iter().rposition(|ran| *ran == name) {
            None => format!(" `{passes}` takes it, and is not in the pipeline.{origin}"),
            Some(ran) => match self.brought_in.get(op.name()).filter(|&&at| at > ran) {
                Some(&at) => format!(
                    " `{name}` takes it, but ran too early: `{}` brought it in afterwards.",
                    self.passes[at]
                ),
                None if passes == name => format!(" `{name}` ran, and left it.{origin}"),
                None => format!(" `{name}` ran, and left it; `auto` runs `{passes}`.{origin}"),
            },
        }
    }

    /// For a pass that gave up on an op: where the op came from, and what `auto` gives it to.
    pub fn advice_at(&self, op: Op, failed: &str) -> Option<String> {
        let passes = passes_for(op).filter(|&passes| first_pass(passes) != failed);
        let advice = passes.map(|passes| format!(" For `{}`, `auto` runs `{passes}`.", op.name()));
        let origin = self.origin(op).replace(" it in", &format!(" `{}` in", op.name()));
        Some(format!(".{}{origin}", advice.unwrap_or_default())).filter(|text| text != ".")
    }
}

/// A note for each kind of cast that is left.
pub fn casts_in(root: Op, reporter: &Reporter<'_>) -> Vec<Diagnostic> {
    let casts = casts::mismatches(root).into_iter().take(MAX_CASTS);
    casts.map(|it| Diagnostic::note(it.describe(reporter)).at(reporter.place_of(it.cast))).collect()
}

/// An error for each kind of op that is left. `planned` says that `auto` chose the passes.
pub fn describe(
    root: Op,
    census: &Census,
    history: &History,
    planned: bool,
    reporter: &Reporter<'_>,
) -> Vec<Diagnostic> {
    // Casts and terminators go when the ops around them do, so they are named only if alone.
    let follows = |name: &str| name == CAST || name.ends_with("yield") || name.ends_with("return");
    let (followers, causes): (Vec<_>, Vec<_>) = census.leftovers().partition(|(n, _)| follows(n));
    let only_followers = causes.is_empty();
    let named = if only_followers { followers } else { causes };
    if named.is_empty() {
        return Vec::new();
    }

    let mut ops = root.walk().into_iter().into_group_map_by(|op| op.name());
    let errors = named.into_iter().take(MAX_NAMED).map(|(name, tally)| {
        let ops = ops.remove(name).unwrap_or_default();
        let places = ops.iter().filter_map(|&op| reporter.place_of(op));
        let places =
            places.sorted_by_key(|at| at.line).dedup_by(|a, b| a.line == b.line).collect_vec();
        let mut lines = places.iter().take(MAX_LINES).map(|at| at.line.to_string()).collect_vec();
        lines.extend((places.len() > MAX_LINES).then(|| "more".into()));
        let others = match (tally.count, lines.len()) {
            (1, _) => String::new(),
            (count, 0 | 1) => format!(" ({count} times)"),
            (count, _) => format!(" ({count} times, from lines {})", words::list(lines, "and")),
        };
        let advice = match planned {
            true => format!(" `auto` knows no pass that takes it.{}", history.origin(ops[0])),
            false => history.advice(ops[0]),
        };
        let message = "The pipeline stops short of the LLVM dialect";
        Diagnostic::error(Kind::NotLowered, format!("{message}: `{name}` is left{others}.{advice}"))
            .of_op(name)
            .at(places.first().copied())
    });
    let errors = errors.sorted_by_key(|error| error.line.unwrap_or(usize::MAX));
    let casts = casts::mismatches(root).into_iter().filter(|it| only_followers || !it.cancels());
    let notes = casts.take(MAX_CASTS).map(|mismatch| {
        Diagnostic::note(mismatch.describe(reporter)).at(reporter.place_of(mismatch.cast))
    });
    errors.chain(notes).collect()
}
