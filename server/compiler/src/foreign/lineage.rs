//! Which lines of a tool's steps come from which. A tool's locations name only the source, so two
//! lines are kin if they come from one line of that.

use super::visit::{Visit, as_log};
use itertools::{Itertools, izip};
use lowerdeck_api::Trace;
use lowerdeck_text::{
    log::{self, Item},
    tool::source_lines,
};
use std::{collections::HashMap, sync::Arc};

/// For each line of the source, the lines of a step that come from it.
type Heirs = HashMap<u32, Vec<u32>>;

/// Those of each of the tool's steps, which are the trace's from 1 on.
fn heirs(visit: &Visit, trace: &Trace) -> Vec<Heirs> {
    let Some([parsed, dumped]) = &visit.located else { return Vec::new() };
    let mut located = Vec::new();
    log::read(&as_log(parsed, dumped), &mut |item| {
        if let Item::Step(step) = item {
            located.push(step.text.or_else(|| located.last().cloned()).unwrap_or_default());
        }
    });
    let of_step = |(at, located): (usize, Arc<str>)| {
        let shown =
            trace.steps[..=at].iter().rev().find_map(|it| it.text.as_deref()).unwrap_or_default();
        // The step has aliases at its head, which the other text spells out in line.
        let aliases = shown.lines().take_while(|it| it.starts_with(['#', '!'])).count() as u32;
        let lines = izip!(aliases + 1.., source_lines(&located));
        lines
            .flat_map(|(line, from)| from.into_iter().unique().map(move |it| (it, line)))
            .into_group_map()
    };
    izip!(trace.steps.iter().positions(|it| it.toolchain.is_some()), located).map(of_step).collect()
}

/// For each of the tool's steps, each line with a line of the step before that it comes from. `own`
/// has each line of the module that we took over with its line of the source, and gives one more.
pub fn edges(visit: &Visit, trace: &Trace, own: Vec<(u32, u32)>) -> Vec<Vec<(u32, u32)>> {
    let mut all = heirs(visit, trace);
    all.push(own.into_iter().map(|(line, source)| (source, line)).into_group_map());
    let kin = |(at, heirs): (usize, &Heirs)| {
        let lines = heirs.iter().flat_map(|(&source, lines)| {
            let parents = all[..at]
                .last()
                .map_or(vec![source], |it| it.get(&source).cloned().unwrap_or_default());
            lines.iter().copied().cartesian_product(parents)
        });
        lines.collect()
    };
    all.iter().enumerate().map(kin).collect()
}
