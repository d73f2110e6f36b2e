//! The lines of a template's steps that a reader can pass over: those that work out the shapes, and
//! the way that these inputs do not take.

use lowerdeck_api::{Fold, StepIndex, StepKind, Trace, element_count};
use lowerdeck_text::words::regex;
use std::{collections::BTreeMap, ops::RangeInclusive};

const PASS: &str = "tf-broadcast";
const SHAPES: &str = "that work out the shapes";
const BROADCAST: &str = "for shapes that differ, which these inputs do not take";
const FLAT: &str = "for equal shapes, which these inputs do not take";
/// Fewer lines take less room than the fold would.
const LEAST: usize = 3;

pub type Lines = RangeInclusive<u32>;

fn margin(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The step of `tf-broadcast`, if it comes by `step`, with its lines to fold for inputs of these shapes.
pub fn seeds(
    trace: &Trace,
    step: StepIndex,
    shapes: &[Vec<u64>],
) -> Option<(StepIndex, Vec<(Lines, &'static str)>)> {
    trace.steps.get(step).filter(|it| it.kind == StepKind::Mlir)?;
    let origin = trace.steps[..=step].iter().position(|it| it.name == PASS)?;
    let lines: Vec<_> = trace.steps[origin].text.as_deref()?.lines().collect();
    let has_work = |line: &&str| line.contains("\"tf.") && !line.contains("\"tf.Const\"");
    let head = lines.iter().position(|it| it.contains("func.func") && it.contains("tf_entry"))?;
    let work = head + lines[head..].iter().position(has_work)?;
    let depth = margin(lines[head]) + 2;
    let start = (head..=work).rfind(|&at| margin(lines[at]) == depth)?;
    // Lines count from 1, so an index is the number of the line before.
    let between = |above: usize, below: usize| above as u32 + 2..=below as u32;
    let mut seeds = vec![(between(head, start), SHAPES)];
    if lines[start].contains("scf.if") {
        let mut ends = (start + 1..lines.len()).filter(|&at| margin(lines[at]) == depth);
        let (middle, end) = (ends.next()?, ends.next()?);
        let flattened = regex(r"= tensor\.reshape %(arg)?(\w+)\(");
        let leaves = lines[head..start].iter().filter_map(|it| flattened.captures(it));
        let leaves = leaves.map(|it| shapes.get(it.get(1).and(it[2].parse::<usize>().ok())?));
        seeds.extend(leaves.collect::<Option<Vec<_>>>().map(|it| match are_alike(&it) {
            true => (between(middle, end), BROADCAST),
            false => (between(start, middle), FLAT),
        }));
    }
    Some((origin, seeds))
}

/// Whether each has as many elements as they have when they are broadcast together.
fn are_alike(shapes: &[&Vec<u64>]) -> bool {
    let rank = shapes.iter().map(|it| it.len()).max().unwrap_or(0);
    let size = |back| {
        let mut sizes = shapes.iter().filter_map(|it| it.iter().rev().nth(back).copied());
        sizes.find(|&it| it != 1).unwrap_or(1)
    };
    let all = element_count(&(0..rank).map(size).collect::<Vec<_>>());
    shapes.iter().all(|it| element_count(it) == all)
}

/// `heirs` says of each line that has an op whether it is to be folded. A fold holds whole regions.
pub fn folds(text: &str, heirs: &BTreeMap<u32, bool>, label: &str) -> Vec<Fold> {
    let lines: Vec<_> = text.lines().collect();
    let is_heir = |at: usize| heirs.get(&(at as u32 + 1)).copied();
    let (mut all, mut first) = (Vec::new(), 0);
    while first < lines.len() {
        let (depth, mut last) = (margin(lines[first]), first);
        let is_inside = |&at: &usize| {
            is_heir(at) != Some(false)
                && (margin(lines[at]) >= depth || lines[at].trim_start().starts_with('^'))
        };
        for at in
            (first..lines.len()).take_while(is_inside).take_while(|_| is_heir(first) == Some(true))
        {
            let goes_on = lines.get(at + 1).is_some_and(|next| margin(next) > depth)
                || lines[at].ends_with('{');
            if margin(lines[at]) == depth && !goes_on {
                last = at;
            }
        }
        if last + 1 - first >= LEAST {
            all.push(Fold { first: first + 1, last: last + 1, label: label.into() });
        }
        first = last + 1;
    }
    all
}
