//! Makes a failing program smaller, while it stays defined and fails.

use crate::{
    machine::Value,
    program::{Op, Program, mentions},
};
use itertools::Itertools;

/// Calls `edit` on the op with this number, counting from the last, with an op before those in it.
fn at<T>(
    ops: &mut Vec<Op>,
    number: &mut usize,
    edit: &impl Fn(&mut Vec<Op>, usize) -> T,
) -> Option<T> {
    for place in (0..ops.len()).rev() {
        let Some(next) = number.checked_sub(1) else { return Some(edit(ops, place)) };
        *number = next;
        let done = ops[place].blocks.iter_mut().find_map(|block| at(&mut block.ops, number, edit));
        if done.is_some() {
            return done;
        }
    }
    None
}

/// What may take an op's place in one program.
type Edit = Box<dyn Fn(&Op) -> Option<Vec<Op>>>;

/// Takes each edit of one op that leaves a program which `accepts` likes.
fn edit_each(
    mut program: Program,
    edits: fn(&Program) -> Edit,
    mut accepts: impl FnMut(Program) -> Option<Program>,
) -> Program {
    let (mut number, mut edit) = (0, edits(&program));
    loop {
        let mut next = program.clone();
        let replace = |ops: &mut Vec<Op>, place: usize| {
            edit(&ops[place]).map(|new| drop(ops.splice(place..=place, new)))
        };
        let Some(edited) = at(&mut next.ops, &mut { number }, &replace) else { return program };
        match edited.and_then(|()| accepts(next)) {
            Some(next) => (edit, program) = (edits(&next), next),
            None => number += 1,
        }
    }
}

/// Nothing, in place of an op whose results nothing uses.
fn removed(program: &Program) -> Edit {
    let counts = mentions(&program.to_string()).counts();
    Box::new(move |op| op.results.iter().all(|result| counts[result] == 1).then(Vec::new))
}

/// Constants, in place of an op that computes.
fn folded(program: &Program) -> Edit {
    let (machine, types) = (program.evaluate().unwrap_or_default(), program.types.clone());
    Box::new(move |op| {
        let computes = mentions(&op.text).next().is_some() || !op.blocks.is_empty();
        let constant = |&it: &Value| Op::constant(it, &types[it.0], machine.get(it)?.copy());
        (computes && !op.results.is_empty()).then(|| op.results.iter().map(constant).collect())?
    })
}

fn without_unused_inputs(mut program: Program) -> Program {
    let counts = mentions(&program.to_string()).counts();
    program.inputs.retain(|(value, _)| counts[value] > 1);
    program
}

/// Without the ops that make no difference to the evaluator.
fn swept(program: Program) -> Program {
    let items = |program: &Program| {
        program.expected().map(|arrays| arrays.iter().map(|array| array.items()).collect_vec())
    };
    let before = items(&program);
    without_unused_inputs(edit_each(program, removed, |next| {
        (items(&next) == before).then_some(next)
    }))
}

pub fn shrink(mut program: Program, fails: impl Fn(&Program) -> bool) -> Program {
    let failing = |next: Program| (next.expected().is_some() && fails(&next)).then_some(next);
    let alone = |&output| Program { outputs: vec![output], ..program.clone() };
    let one_output = program.outputs.iter().map(alone).find_map(|next| failing(swept(next)));
    let is_swept = one_output.is_some();
    if let Some(next) = one_output.or_else(|| program.outputs.iter().map(alone).find_map(failing)) {
        program = next;
    }
    if !is_swept {
        program = edit_each(program, removed, failing);
    }
    program = edit_each(program, folded, failing);
    program = failing(swept(program.clone())).unwrap_or(program);
    program = edit_each(program, removed, failing);
    failing(without_unused_inputs(program.clone())).unwrap_or(program)
}

#[cfg(test)]
mod tests {
    use crate::{Program, generate, shrink};

    #[test]
    fn keeps_the_fault_and_little_else() {
        let fails = |program: &Program| program.to_string().contains("arith.xori");
        let programs: Vec<_> = (0..).map(generate).filter(fails).take(5).collect();
        let lines = |program: &Program| program.to_string().lines().count();
        let before: usize = programs.iter().map(lines).sum();
        let small: Vec<_> = programs.into_iter().map(|program| shrink(program, fails)).collect();
        assert!(small.iter().all(|program| fails(program) && program.expected().is_some()));
        assert!(small.iter().map(lines).sum::<usize>() < before / 2);
    }
}
