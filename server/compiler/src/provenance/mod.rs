//! Which lines of each step come from which lines of the step before.
//!
//! The lowering is done once more, in a job of its own. Before each pass every op is given its line
//! as its location, and since passes hand locations on, each op then names its parents.

mod lineage;
mod low_level;

pub use lineage::Lineage;

use crate::{
    foreign::{self, Visit},
    replay::Replay,
};
use itertools::Itertools;
use lineage::Edges;
use low_level::Lines;
use lowerdeck_api::{StepKind, Trace};
use lowerdeck_mlir::{Location, Module, Op, Value, context};
use std::collections::HashMap;

/// The file that the locations name.
const FILE: &str = "step";

/// The line of each op from before a pass.
type Before = HashMap<(Op, &'static str), u32>;

/// The trace has the text of each step that changed.
pub fn trace_lines(replay: &Replay, trace: &Trace) -> Option<Lineage> {
    let (root, stages) = (replay.root(), replay.stages(trace)?);
    let mut steps = vec![None; trace.steps.len()];
    let parsed = replay.parsed_step(trace)?;
    let text_of =
        |index: usize| trace.steps[..=index].iter().rev().find_map(|it| it.text.as_deref());

    let mut lines = lines_of(root, text_of(parsed)?)?;
    match &replay.task.visit {
        Some(visit) => {
            let own = back_to_source(replay, &lines, false).concat();
            set_changed(&mut steps, trace, foreign::edges(visit, trace, own));
        }
        None => {
            for (index, edges) in (1..=parsed).rev().zip(back_to_source(replay, &lines, parsed > 1))
            {
                steps[index] = Some(edges);
            }
        }
    }
    for (index, stage) in stages {
        mark(&lines);
        let before: HashMap<_, _> =
            lines.iter().map(|&(op, line)| ((op, op.name()), line)).collect();
        let first = trace.steps[..index].iter().rposition(|it| !it.is_inside_a_script())? + 1;
        let ran = stage.run(root, if first < index { usize::MAX } else { 0 });
        ran.succeeded.then_some(())?;
        // Inside a script each op still has the line that it came from before the script.
        let mut heirs = None;
        for (at, part) in (first..index).zip(&ran.parts).filter(|it| trace.steps[it.0].changed) {
            let after = lines_of(part.module.as_ref()?.root(), text_of(at)?).unwrap_or_default();
            steps[at] = Some(descent(&after, &before, &mut heirs));
        }
        // Our own passes may have changed since a link was made.
        (root.walk().len() == trace.steps[index].ops).then_some(())?;
        let after = lines_of(root, text_of(index)?).unwrap_or_default();
        if trace.steps[index].changed {
            steps[index] = Some(descent(&after, &before, &mut heirs));
        }
        lines = after;
    }
    if let Some(first) = trace.steps.iter().position(|step| step.kind == StepKind::LlvmIr) {
        mark(&lines);
        let texts = (first..trace.steps.len()).filter_map(text_of).collect_vec();
        let mut edges = low_level::follow(replay, &lines, &texts).into_iter();
        steps[first..].iter_mut().for_each(|step| *step = Some(edges.next().unwrap_or_default()));
    }
    if let Some(cpp) = trace.steps.iter().position(|step| step.kind == StepKind::Cpp) {
        steps[cpp] = Some(Vec::new());
    }
    Some(Lineage::new(steps))
}

/// For a trace that ends in a tool.
pub fn trace_tool_lines(visit: &Visit, trace: &Trace) -> Lineage {
    let mut steps = vec![None; trace.steps.len()];
    set_changed(&mut steps, trace, foreign::edges(visit, trace, Vec::new()));
    Lineage::new(steps)
}

/// `edges` are for the steps from 1 on.
fn set_changed(steps: &mut [Option<Edges>], trace: &Trace, edges: Vec<Edges>) {
    let all = steps.iter_mut().zip(&trace.steps).skip(1).zip(edges);
    all.for_each(|((known, step), edges)| *known = step.changed.then_some(edges));
}

/// The edges of a step. `heirs` has what each line from before the pass had become by the last step
/// that changed, if that was of the same pass, and is brought up to this one.
fn descent(after: &Lines, before: &Before, heirs: &mut Option<HashMap<u32, Vec<u32>>>) -> Edges {
    let lines = after
        .iter()
        .flat_map(|&(op, line)| parents(op, before).into_iter().map(move |it| (line, it)));
    let direct: Edges = lines.collect();
    let earlier =
        heirs.replace(direct.iter().map(|&(line, parent)| (parent, line)).into_group_map());
    let Some(earlier) = earlier else { return direct };
    let kin = |&(line, parent): &(u32, u32)| {
        earlier.get(&parent).into_iter().flatten().map(move |&it| (line, it))
    };
    direct.iter().flat_map(kin).collect()
}

/// Parses a step's text and walks it beside the live module, whose printed form it is.
fn lines_of(root: Op, text: &str) -> Option<Lines> {
    let mut origins = Vec::new();
    let printed = Module::parse(text, FILE, Some(&mut origins))?;
    let origins: HashMap<_, _> = origins.into_iter().collect();
    let starts = text.match_indices('\n').map(|(at, _)| at).collect_vec();
    // An op that is not printed, such as an implicit terminator, stands with the one that holds it.
    let line = |op: Op| {
        let offset = [op].into_iter().chain(op.ancestors()).find_map(|op| origins.get(&op));
        offset.map_or(1, |&offset| starts.partition_point(|&start| start < offset) as u32 + 1)
    };
    let mut lines = Vec::new();
    let mut pending = vec![(root, printed.root())];
    while let Some((live, twin)) = pending.pop() {
        lines.push((live, line(twin)));
        let inner = |op: Op| op.blocks().into_iter().flat_map(|block| block.ops()).collect_vec();
        // The hidden body of a named linalg op may be rebuilt in another shape.
        match (inner(live), inner(twin)) {
            (live, twin) if live.len() == twin.len() => {
                pending.extend(live.into_iter().zip(twin).rev())
            }
            (live, _) => pending.extend(live.into_iter().map(|op| (op, twin)).rev()),
        }
    }
    Some(lines)
}

/// The edges of the parsed module's step, and then those of the upgraded text, if there is one.
fn back_to_source(replay: &Replay, lines: &Lines, upgraded: bool) -> Vec<Edges> {
    let source = &replay.reporter.source;
    let breaks = source.text.match_indices('\n').map(|(at, _)| at).collect_vec();
    let places = lines.iter().filter_map(|&(op, line)| {
        let offset = replay.reporter.offset_of(op.location())?;
        let read = breaks.partition_point(|&at| at < offset) as u32 + 1;
        Some([line, read, source.position(offset).line as u32])
    });
    let places = places.collect_vec();
    let edges =
        |child: usize, parent: usize| places.iter().map(|at| (at[child], at[parent])).collect();
    if upgraded { vec![edges(0, 1), edges(1, 2)] } else { vec![edges(0, 2)] }
}

fn mark(lines: &Lines) {
    for &(op, line) in lines {
        let location = Location::new(context(), FILE, line as usize, 1);
        op.set_location(location);
        op.blocks().into_iter().for_each(|block| block.set_argument_locations(location));
    }
}

fn parents(op: Op, before: &Before) -> Vec<u32> {
    let mut lines = marked_lines(op.location());
    // Folding drops the location of a constant that it moves or makes.
    if lines.is_empty() {
        lines.extend(before.get(&(op, op.name())));
    }
    if lines.is_empty() {
        let users = op.results().into_iter().flat_map(Value::users);
        lines.extend(users.flat_map(|user| marked_lines(user.location())));
    }
    lines
}

fn marked_lines(at: Location) -> Vec<u32> {
    if at.is_file_line_col_range() {
        let ours = at.file_line_col_range_filename().as_string_ref().as_str() == Ok(FILE);
        ours.then(|| at.file_line_col_range_start_line() as u32).into_iter().collect()
    } else if at.is_call_site() {
        [at.call_site_callee(), at.call_site_caller()].into_iter().flat_map(marked_lines).collect()
    } else if at.is_fused() {
        (0..at.fused_num_locations())
            .flat_map(|index| marked_lines(at.fused_location(index)))
            .collect()
    } else if at.is_name() {
        marked_lines(at.name_child_location())
    } else {
        Vec::new()
    }
}
