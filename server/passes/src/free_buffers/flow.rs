//! Which buffers a value may stand for, through views, branches, loops and calls.

use crate::overlap::COMPARED;
use itertools::Itertools;
use lowerdeck_mlir::{Op, TypeExt, Value};
use std::collections::{HashMap, HashSet};

#[derive(Default)]
struct Edges(HashMap<Value, Vec<Value>>);

impl Edges {
    fn add(&mut self, from: Value, to: Value) {
        self.0.entry(from).or_default().push(to);
    }

    fn of(&self, from: Value) -> Vec<Value> {
        self.0.get(&from).cloned().unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Flow {
    /// Within a function. A call's operand leads to its result if the callee may return it.
    onward: Edges,
    back: Edges,
    /// From a call's result to what the callee returns.
    returned: Edges,
    /// What may be freed by the program itself, or be reached in a way that is not followed here.
    kept: HashSet<Value>,
}

/// What a value may be, seen from the op that gives it or whose block takes it.
pub struct Pedigree {
    /// Allocations that the op makes.
    pub made: Vec<Value>,
    /// Buffers that were there before it.
    pub lent: Vec<Value>,
    /// Each a `memref.get_global`.
    pub globals: Vec<Op>,
    /// It is nothing else, and all that is made is ours to free.
    pub is_sure: bool,
}

impl Flow {
    pub fn of(module: Op) -> Self {
        let (mut flow, mut kept, mut calls) = (Self::default(), Vec::new(), Vec::new());
        for op in module.walk() {
            let body = (op.name() == "func.call").then(|| op.callee()?.region_block(0)).flatten();
            calls.extend(body.map(|body| (op, body.arguments())));
            for buffer in buffers(op.operands()) {
                let is_followed = body.is_some() || op.name() == "func.return";
                if outlives_its_place(op, buffer) || (!is_followed && keeps(op, buffer)) {
                    kept.push(buffer);
                }
                // This view has an address of its own, by which it could not be told from another.
                if op.name() != "memref.view" {
                    op.passes_on(buffer).into_iter().for_each(|to| flow.link(buffer, to));
                }
            }
        }
        let mut given = Edges::default();
        for (call, parameters) in &calls {
            parameters.iter().zip(call.operands()).for_each(|(&to, from)| given.add(to, from));
            let blocks = call.callee().into_iter().flat_map(Op::blocks);
            for end in
                blocks.filter_map(|it| it.terminator()).filter(|it| it.name() == "func.return")
            {
                call.results().into_iter().zip(end.operands()).for_each(|(to, from)| {
                    flow.returned.add(to, from);
                });
            }
        }
        while flow.link_through(&calls) {}
        let sources = |it| [flow.back.of(it), flow.returned.of(it), given.of(it)].concat();
        flow.kept = reach(kept, sources).into_iter().collect();
        flow
    }

    fn link(&mut self, from: Value, to: Value) {
        self.onward.add(from, to);
        self.back.add(to, from);
    }

    /// Links calls' results to the operands that they may be. True if that found any more.
    fn link_through(&mut self, calls: &[(Op, Vec<Value>)]) -> bool {
        let mut has_grown = false;
        for (call, parameters) in calls {
            for result in buffers(call.results()) {
                let sources = reach(self.returned.of(result), |it| self.back.of(it));
                for (parameter, operand) in parameters.iter().zip(call.operands()) {
                    if sources.contains(parameter) && !self.back.of(result).contains(&operand) {
                        self.link(operand, result);
                        has_grown = true;
                    }
                }
            }
        }
        has_grown
    }

    pub fn pedigree(&self, buffer: Value) -> Pedigree {
        let is_lent = |value: Value| {
            let (giver, holder) = (giver_of(value), giver_of(buffer));
            is_parameter(value) || (giver != holder && giver.ancestors().all(|it| it != holder))
        };
        let near =
            reach(vec![buffer], |it| if is_lent(it) { Vec::new() } else { self.back.of(it) });
        let (lent, near): (Vec<_>, Vec<_>) = near.into_iter().partition(|&it| is_lent(it));
        let sources = |it| [self.back.of(it), self.returned.of(it)].concat();
        let in_callees = reach(near.iter().flat_map(|&it| self.returned.of(it)).collect(), sources);

        let mut found = Pedigree { made: Vec::new(), lent, globals: Vec::new(), is_sure: true };
        let all = near.into_iter().chain(in_callees);
        for origin in all.filter(|&it| sources(it).is_empty() && !is_parameter(it)) {
            match origin.producer().map(|op| (op, op.name())) {
                Some((_, "memref.alloc")) if origin.r#type().memory_space().is_none() => {
                    found.made.push(origin);
                    found.is_sure &= !self.kept.contains(&origin);
                }
                Some((global, "memref.get_global")) => found.globals.push(global),
                _ => found.is_sure = false,
            }
        }
        found
    }

    /// These values, and those that stand for them until a block of `owner` hands them on.
    pub fn family(&self, buffers: Vec<Value>, owner: Op) -> Vec<Value> {
        reach(buffers, |from| {
            self.onward.of(from).into_iter().filter(|&to| giver_of(to) != owner).collect()
        })
    }
}

pub fn buffers(values: Vec<Value>) -> Vec<Value> {
    values.into_iter().filter(|value| value.r#type().is_buffer()).collect()
}

/// The op whose result this is, or whose block has it as an argument.
fn giver_of(value: Value) -> Op {
    value.producer().or(value.argument_of()).expect("a value is a result or an argument")
}

fn is_parameter(value: Value) -> bool {
    let function = value.argument_of().filter(|op| op.name() == "func.func");
    function.is_some_and(|function| function.body().arguments().contains(&value))
}

fn keeps(op: Op, buffer: Value) -> bool {
    let gives_numbers = || op.results().iter().all(|result| !result.r#type().is_buffer());
    match op.name() {
        // By MLIR's convention, a library's function only borrows its arguments.
        "func.call" => !gives_numbers(),
        "memref.view" => true,
        _ if op.attribute(COMPARED).is_some() => false,
        _ => op.may_keep(buffer) || op.passes_on(buffer).iter().any(|it| !it.r#type().is_buffer()),
    }
}

/// Whether a use may come after the op that holds it has returned, as in an `async.execute`.
fn outlives_its_place(user: Op, buffer: Value) -> bool {
    let owner = buffer.producer().map_or(buffer.argument_of(), Op::parent);
    let has_token = |op: Op| op.results().iter().any(|it| it.r#type().dialect_name() != "builtin");
    let mut between = user.ancestors().take_while(|&op| Some(op) != owner);
    between.any(|op| has_token(op) || op.own_effects().is_none())
}

/// `start` and all that `next` leads to, each once.
fn reach(start: Vec<Value>, next: impl Fn(Value) -> Vec<Value>) -> Vec<Value> {
    let mut found = start.into_iter().unique().collect_vec();
    let (mut seen, mut done) = (found.iter().copied().collect::<HashSet<_>>(), 0);
    while let Some(&value) = found.get(done) {
        found.extend(next(value).into_iter().filter(|it| seen.insert(*it)));
        done += 1;
    }
    found
}
