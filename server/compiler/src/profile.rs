//! Leads the places at which a program was found to its lines of assembly and of source.

use crate::{backend::instruction, provenance, replay::Replay};
use itertools::Itertools;
use lowerdeck_api::{HotLoop, LineShare, Profile, Trace};
use lowerdeck_llvm::{LlvmModule, Machine};
use std::collections::{BTreeMap, HashMap};

/// With a line's number after it, the name of a label before that line.
const LABEL: &str = "lowerdeck.line.";

type Shares = BTreeMap<usize, f64>;

/// The trace ends in assembly, and has the text of each step that changed.
pub fn place(replay: &Replay, trace: &Trace, samples: &Profile) -> Option<Profile> {
    let (last, text) = (trace.steps.len() - 1, trace.steps.last()?.text.as_deref()?);
    let (lines, mut assembly) = (lines_by_offset(replay, text)?, Shares::new());
    let code = text.lines().collect_vec();
    for &(offset, count) in &samples.offsets {
        let line = *lines.range(..=u64::from(offset)).next_back()?.1;
        // A CPU is interrupted after an instruction, and so at the one that follows the slow one.
        let follows = line.checked_sub(2).and_then(|at| instruction(code[at])).is_some();
        *assembly.entry(line - usize::from(follows)).or_default() +=
            f64::from(count) / f64::from(samples.samples);
    }
    let mut source = Shares::new();
    if let Some(lineage) = provenance::trace_lines(replay, trace) {
        for (&line, share) in &assembly {
            let origins = lineage.of(last, line as u32)?.steps.swap_remove(0).lines;
            origins
                .iter()
                .for_each(|&it| *source.entry(it).or_default() += share / origins.len() as f64);
        }
    }
    let listed =
        |shares: &Shares| shares.iter().map(|(&line, &share)| LineShare { line, share }).collect();
    let inside: u32 = samples.offsets.iter().map(|it| it.1).sum();
    Some(Profile {
        samples: samples.samples,
        elsewhere: f64::from(samples.samples.saturating_sub(inside))
            / f64::from(samples.samples.max(1)),
        source: listed(&source),
        hottest_loop: hottest_loop(&code, &assembly),
        assembly: listed(&assembly),
        offsets: Vec::new(),
    })
}

/// Labels take no room, so the text with one before each instruction gives the same code.
fn lines_by_offset(replay: &Replay, assembly: &str) -> Option<BTreeMap<u64, usize>> {
    let labelled = |(line, number): (&str, usize)| match instruction(line) {
        Some(_) => format!("{LABEL}{number}:{line}\n"),
        None => format!("{line}\n"),
    };
    let text: String = assembly.lines().zip(1..).map(labelled).collect();
    let object =
        LlvmModule::empty(&Machine::new(&replay.task.cpu, 2).ok()?)?.assemble(&text).ok()?;
    let line =
        |(offset, name): (u64, String)| Some((offset, name.strip_prefix(LABEL)?.parse().ok()?));
    Some(lowerdeck_runtime::offsets_of(&object).into_iter().filter_map(line).collect())
}

fn hottest_loop(code: &[&str], shares: &Shares) -> Option<HotLoop> {
    let (mut labels, mut loops) = (HashMap::new(), BTreeMap::new());
    for (line, number) in code.iter().zip(1..) {
        labels.extend(
            line.split_once(':').filter(|_| line.starts_with(".L")).map(|it| (it.0, number)),
        );
        let target = instruction(line).and_then(|it| labels.get(it.split_whitespace().last()?));
        loops.extend(target.map(|&first| (first, number)));
    }
    let is_innermost = |&(&first, &last): &(&usize, &usize)| {
        loops.range(first + 1..=last).all(|(_, &end)| end > last)
    };
    let found = loops.iter().filter(is_innermost).map(|(&first_line, &last_line)| HotLoop {
        first_line,
        last_line,
        share: shares.range(first_line..=last_line).map(|it| it.1).sum(),
        instructions: code[first_line..last_line].iter().filter_map(|it| instruction(it)).count(),
        ..HotLoop::default()
    });
    found.filter(|it| it.share > 0.0).max_by(|x, y| x.share.total_cmp(&y.share))
}
