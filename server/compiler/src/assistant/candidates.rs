//! "What can run here": tries every pass on one step's IR.

use crate::{census::Census, planner::descend, replay::Replay, toolchain, trial::Trial};
use itertools::Itertools;
use lowerdeck_api::{Candidate, PrintOptions, StepIndex, Trace};
use lowerdeck_mlir::silently;
use lowerdeck_text::{
    pipeline::{self, Entry, due_rewrites},
    words::regex,
};
use regex::Regex;
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};
use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    rc::Rc,
    sync::LazyLock,
    time::{Duration, Instant},
};

/// How long `auto` may look for the pass to recommend.
pub const FOR_RECOMMENDING: Duration = Duration::from_secs(1);
const PREVIEW_LINES: usize = 60;
const PREVIEW_WIDTH: usize = 240;
const PRINTING: PrintOptions = PrintOptions { generic: false, locations: false, elide: Some(16) };

/// The progress of [`try_passes`].
#[derive(Debug, Serialize, Deserialize)]
pub enum Tried {
    /// The pass of this number is next. If it hangs, another job can go on from the one after.
    Next(usize),
    /// With a hash of the IR that it gives.
    Changes(Box<Candidate>, u64),
}

/// Tries the passes from number `from` on.
pub fn try_passes(
    replay: &Replay,
    trace: &Trace,
    step: StepIndex,
    from: usize,
    sink: &mut dyn FnMut(Tried),
) -> Option<()> {
    let planner = replay.planner(&Census::with_marks(&replay.root().walk()));
    let prefix = replay.advance(trace, step)?;
    let start = replay.trial();
    let before = start.module.print(PRINTING);
    let plan = descend(&start, &planner, Instant::now() + FOR_RECOMMENDING);
    let due = due_rewrites(replay.task.request(), &pipeline::parse(&prefix.join(",")).ok()?);
    let recommended = due.as_ref().filter(|_| prefix.is_empty()).or(plan.entries.first());
    // Other passes load dialects, which give `canonicalize` patterns that it would not have here.
    let names = ["canonicalize"].into_iter().chain(toolchain::names()).unique();
    let plain = names.filter(|&name| recommended.is_none_or(|entry| entry.name != name));
    let plain = plain.flat_map(|name| toolchain::nearest(&Entry::named(name)));
    for (number, entry) in recommended.cloned().into_iter().chain(plain).enumerate().skip(from) {
        sink(Tried::Next(number));
        let Some(after) = start.after(&entry).filter(|it| !Rc::ptr_eq(it, &start)) else {
            continue;
        };
        let text = silently(|| after.module.print(PRINTING));
        let Some(text) = text.filter(|text| *text != before) else { continue };
        // Rewrites that the pipeline did not name would run before this step.
        let rest = due.iter().filter(|_| !entry.applies_rewrites());
        let added = [&entry].into_iter().chain(rest).map(Entry::to_string);
        let candidate = Candidate {
            pass: entry.to_string(),
            summary: toolchain::summary(&entry.name).unwrap_or_default().into(),
            pipeline: Trace::pipeline_of(&prefix.iter().cloned().chain(added).collect_vec()),
            recommended: Some(&entry) == recommended,
            ops: after.census.total,
            removes: only_in(&start, &after),
            introduces: only_in(&after, &start),
            preview: preview(&before, &text),
            name: entry.name,
        };
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(text);
        sink(Tried::Changes(Box::new(candidate), hash));
    }
    Some(())
}

fn only_in(one: &Trial, other: &Trial) -> Vec<String> {
    let ops = one.census.ops().map(|(name, _)| name);
    ops.filter(|name| other.census.tally(name).is_none()).map(String::from).collect()
}

/// The start of a unified diff in which a renumbered value is no change.
fn preview(before: &str, after: &str) -> String {
    static NAME: LazyLock<Regex> = LazyLock::new(|| regex(r"[%^][0-9A-Za-z_$.-]+"));
    let [old, new] = [before, after].map(|text| text.lines().collect_vec());
    let masked = |lines: &[&str]| {
        lines.iter().map(|line| NAME.replace_all(line.trim_start(), "%").into_owned()).collect_vec()
    };
    let deadline = Some(Instant::now() + Duration::from_millis(50));
    let changes = |old: &[String], new: &[String]| {
        let all = similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, deadline);
        similar::group_diff_ops(all, 2)
    };
    let mut hunks = changes(&masked(&old), &masked(&new));
    if hunks.is_empty() {
        // The pass changed only which values are used.
        let whole = |lines: &[&str]| lines.iter().map(ToString::to_string).collect_vec();
        hunks = changes(&whole(&old), &whole(&new));
    }
    let marked = |mark: char, line: &str| {
        format!("{mark}{}\n", &line[..line.floor_char_boundary(PREVIEW_WIDTH)])
    };
    let lines = hunks.iter().flat_map(|hunk| {
        let head = format!(
            "@@ -{} +{} @@\n",
            hunk[0].old_range().start + 1,
            hunk[0].new_range().start + 1
        );
        let body = hunk.iter().flat_map(|change| {
            let (tag, from, to) = change.as_tag_tuple();
            let (from, mark) = if tag == DiffTag::Equal { (0..0, ' ') } else { (from, '+') };
            // Both sides of a long change get a share of the preview.
            let removed = old[from].iter().take(PREVIEW_LINES / 3).map(|line| marked('-', line));
            removed.chain(new[to].iter().map(move |line| marked(mark, line)))
        });
        [head].into_iter().chain(body)
    });
    lines.take(PREVIEW_LINES).collect()
}
