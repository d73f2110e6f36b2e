//! Sizes and loops' lengths, as formulas of the entry's inputs.

use itertools::{Itertools, izip};
use lowerdeck_mlir::{AttributeExt, Op, Structured, TypeExt, TypeLike, Value, results_of};
use lowerdeck_runtime::{Formula, Symbol};
use std::cell::Cell;

/// How many ops back a size is followed.
const MAX_DEPTH: usize = 200;

pub fn number(number: i64) -> Formula {
    vec![Symbol::Number(number as f64)]
}

pub fn join(mut x: Formula, y: Formula, by: Symbol) -> Formula {
    match (&x[..], &y[..], by) {
        ([Symbol::Number(x)], [Symbol::Number(y)], Symbol::Add) => vec![Symbol::Number(x + y)],
        ([Symbol::Number(x)], [Symbol::Number(y)], Symbol::Multiply) => vec![Symbol::Number(x * y)],
        ([Symbol::Number(0.0)], _, Symbol::Add) => y,
        (_, [Symbol::Number(0.0)], Symbol::Add) => x,
        _ => {
            x.extend(y.into_iter().chain([by]));
            x
        }
    }
}

fn product(mut factors: impl Iterator<Item = Option<Formula>>) -> Option<Formula> {
    factors.try_fold(number(1), |all, it| Some(join(all, it?, Symbol::Multiply)))
}

/// A function, as one chain of calls reaches it.
pub struct Frame<'a> {
    caller: Option<(&'a Frame<'a>, Op)>,
    fuel: &'a Cell<usize>,
}

impl<'a> Frame<'a> {
    pub fn of_entry(fuel: &'a Cell<usize>) -> Self {
        Self { caller: None, fuel }
    }

    pub fn calling(&'a self, call: Op) -> Self {
        Self { caller: Some((self, call)), fuel: self.fuel }
    }

    pub fn spend(&self) -> Option<()> {
        self.fuel.get().checked_sub(1).map(|left| self.fuel.set(left))
    }

    pub fn elements(&self, value: Value) -> Option<Formula> {
        let rank = if value.r#type().is_shaped() { value.r#type().shape()?.len() } else { 0 };
        product((0..rank).map(|axis| self.size(value, axis, MAX_DEPTH)))
    }

    /// How often an op runs its body.
    pub fn turns(&self, op: Op) -> Option<Formula> {
        let index = |value: Value| self.index(value, MAX_DEPTH);
        let turns = |from: Option<Formula>, to: Option<Formula>, by: Option<Formula>| {
            Some(join(join(to?, from?, Symbol::Subtract), by?, Symbol::Turns))
        };
        let groups = op.operand_segments();
        match op.name() {
            "scf.for" => turns(index(op.operand(0)), index(op.operand(1)), index(op.operand(2))),
            "scf.parallel" => {
                let axes = izip!(&groups[0], &groups[1], &groups[2]);
                product(axes.map(|(&from, &to, &by)| turns(index(from), index(to), index(by))))
            }
            "scf.forall" => {
                let lists = izip!(["staticLowerBound", "staticUpperBound", "staticStep"], &groups);
                let (from, to, by) =
                    lists.map(|(name, given)| self.mixed(op, name, given)).collect_tuple()?;
                product(izip!(from, to, by).map(|(from, to, by)| turns(from, to, by)))
            }
            "affine.for" => {
                let bound = |name: &str, given: &[Value]| {
                    let [end] = results_of(op.attribute(name)?.as_affine_map()?)[..] else {
                        return None;
                    };
                    let is_given = (end.is_dim() || end.is_symbol()) && given.len() == 1;
                    if is_given {
                        index(given[0])
                    } else {
                        end.is_constant().then(|| number(end.constant_value()))
                    }
                };
                let by = op.integer("step").map(number);
                turns(bound("lowerBoundMap", &groups[0]), bound("upperBoundMap", &groups[1]), by)
            }
            "tensor.generate" => self.elements(op.result()),
            _ => {
                let Structured { inputs, outputs, maps, loops } = Structured::of(op)?;
                let axes =
                    izip!(inputs.into_iter().chain(outputs), maps).flat_map(|(value, map)| {
                        results_of(map)
                            .into_iter()
                            .enumerate()
                            .map(move |(axis, it)| (value, axis, it))
                    });
                let axes =
                    axes.filter(|it| it.2.is_dim() && !it.0.r#type().has_encoding()).collect_vec();
                product((0..loops.len()).map(|at| {
                    let mut own = axes.iter().filter(|it| it.2.dim_position() == at);
                    own.find_map(|&(value, axis, _)| self.size(value, axis, MAX_DEPTH))
                }))
            }
        }
    }

    /// A list of numbers, with `given` in the places that it leaves open.
    fn mixed(&self, op: Op, name: &str, given: &[Value]) -> Vec<Option<Formula>> {
        let mut given = given.iter();
        let each =
            |it: Option<i64>| it.map(number).or_else(|| self.index(*given.next()?, MAX_DEPTH / 2));
        op.integers(name).into_iter().map(each).collect()
    }

    /// Which of its function's parameters a value is.
    fn parameter(value: Value) -> Option<usize> {
        let function = value.argument_of().filter(|it| it.name() == "func.func")?;
        function.body().arguments().iter().position(|&it| it == value)
    }

    fn size(&self, shaped: Value, axis: usize, depth: usize) -> Option<Formula> {
        let (shape, depth) = (shaped.r#type().shape()?, depth.checked_sub(1)?);
        self.spend()?;
        if let Some(size) = shape.get(axis)? {
            return Some(number(*size as i64));
        }
        let Some(op) = shaped.producer() else {
            return match (Self::parameter(shaped)?, self.caller) {
                (at, None) => Some(vec![Symbol::Size(at, axis)]),
                (at, Some((caller, call))) => caller.size(call.operand(at), axis, depth),
            };
        };
        let like = match op.name() {
            "tensor.empty" | "memref.alloc" | "memref.alloca" | "tensor.generate" => {
                let before = shape[..axis].iter().filter(|it| it.is_none()).count();
                return self.index(op.operand(before), depth);
            }
            "tensor.cast" | "memref.cast" | "linalg.softmax" => op.operand(0),
            _ if op.is_elementwise() => *op.operands().last()?,
            _ => Structured::of(op)?.outputs[op.results().iter().position(|&it| it == shaped)?],
        };
        self.size(like, axis, depth)
    }

    fn index(&self, value: Value, depth: usize) -> Option<Formula> {
        let depth = depth.checked_sub(1)?;
        self.spend()?;
        let Some(op) = value.producer() else {
            return match (Self::parameter(value)?, self.caller) {
                (at, None) => Some(vec![Symbol::Argument(at)]),
                (at, Some((caller, call))) => caller.index(call.operand(at), depth),
            };
        };
        let operand = |at| self.index(op.operand(at), depth);
        let by = match op.name() {
            "tensor.dim" | "memref.dim" => {
                return self.size(
                    op.operand(0),
                    op.operand(1).constant_integer()?.try_into().ok()?,
                    depth,
                );
            }
            "arith.index_cast" => return operand(0),
            "arith.addi" => Symbol::Add,
            "arith.subi" => Symbol::Subtract,
            "arith.muli" => Symbol::Multiply,
            _ => return Some(number(value.constant_integer()?.try_into().ok()?)),
        };
        Some(join(operand(0)?, operand(1)?, by))
    }
}
