//! Which ops have work enough to gain from a schedule.

use super::{copies, named};
use crate::{
    device,
    linear::{Linear, Space},
    overlap::IN_ORDER,
};
use itertools::Itertools;
use lowerdeck_mlir::{Block, Op, Structured, TypeExt, TypeLike, Value};
use std::collections::HashMap;

pub const LEAST_WORK: (&str, &str, &str) =
    ("least-work", "16384", "The fewest turns that an op must have, with the loops round it");
const USUAL: i64 = 16384;
/// In a loop, a smaller op than this is left to LLVM.
const LEAST_TURNS: i64 = 16;
/// How many ops back a dynamic size is followed.
const MAX_DEPTH: usize = 8;

/// An op that a schedule can take, and has not yet.
pub fn open(op: Op) -> Option<Linear> {
    let linear = Linear::pure(op)?;
    let is_real = |value: Value| {
        !value.r#type().element().is_complex() && value.r#type().elem_type().is_some()
    };
    let fits = !named::is_named(op)
        && op.attribute(IN_ORDER).is_none()
        && op.operands().into_iter().all(is_real)
        && !device::is_on_device(op)
        && !op.ancestors().any(|outer| outer.dialect() == "linalg")
        && linear.space.work() > 0;
    fits.then_some(linear)
}

/// For the census, which cannot look at a function's callers.
pub fn may_be_worth(op: Op) -> bool {
    let space = open(op).map(|it| it.space).or_else(|| copies::space_of(op));
    space.is_some_and(|it| Worth { least: USUAL, calls: HashMap::new() }.is_worth(op, &it))
}

pub struct Worth {
    least: i64,
    calls: HashMap<Op, Vec<Op>>,
}

impl Worth {
    pub fn new(module: Op, least: u64) -> Self {
        let calls = module.walk().into_iter().filter_map(|call| Some((call.callee()?, call)));
        Self { least: least as i64, calls: calls.into_group_map() }
    }

    /// Those that have an op which is worth it.
    pub fn blocks(&self, module: Op) -> Vec<Block> {
        let worthy =
            module.walk().into_iter().filter_map(open).filter(|it| self.is_worth(it.op, &it.space));
        worthy.map(|it| it.op.block()).unique().collect()
    }

    pub fn is_worth(&self, op: Op, space: &Space) -> bool {
        let size = |at| space.sources(at).find_map(|(of, axis)| self.size(of, axis, MAX_DEPTH));
        let turns = (0..space.loops.len()).map(size).map(|it| it.unwrap_or(i64::MAX));
        let turns = turns.fold(1, i64::saturating_mul);
        turns >= self.least.min(LEAST_TURNS)
            && op.ancestors().map(repeats).fold(turns, i64::saturating_mul) >= self.least
    }

    /// The most that an axis can have, if the module tells.
    fn size(&self, shaped: Value, axis: usize, depth: usize) -> Option<i64> {
        let (shape, depth) = (shaped.r#type().shape()?, depth.checked_sub(1)?);
        if let Some(size) = shape.get(axis)? {
            return Some(*size as i64);
        }
        let Some(op) = shaped.producer() else {
            return self.over_calls(shaped, |given| self.size(given, axis, depth));
        };
        let place = op.results().iter().position(|&it| it == shaped)?;
        match op.name() {
            "tensor.cast" | "memref.cast" => self.size(op.operand(0), axis, depth),
            "tensor.empty" | "memref.alloc" | "memref.alloca" => {
                let before = shape[..axis].iter().filter(|it| it.is_none()).count();
                self.number(op.operand(before), depth)
            }
            _ => self.size(Structured::of(op)?.outputs[place], axis, depth),
        }
    }

    fn number(&self, index: Value, depth: usize) -> Option<i64> {
        let depth = depth.checked_sub(1)?;
        match index.producer() {
            None => self.over_calls(index, |given| self.number(given, depth)),
            Some(op) if matches!(op.name(), "tensor.dim" | "memref.dim") => {
                self.size(op.operand(0), op.operand(1).constant_integer()?.try_into().ok()?, depth)
            }
            Some(_) => index.constant_integer()?.try_into().ok(),
        }
    }

    fn over_calls(&self, parameter: Value, of: impl Fn(Value) -> Option<i64>) -> Option<i64> {
        let function = parameter.argument_of()?;
        let calls = self.calls.get(&function)?;
        let at = function.body().arguments().iter().position(|&it| it == parameter)?;
        calls.iter().try_fold(0, |most: i64, call| Some(most.max(of(*call.operands().get(at)?)?)))
    }
}

/// How often an op runs what it holds.
fn repeats(holder: Op) -> i64 {
    let turns = || match holder.name() {
        "scf.for" => {
            let [from, to, by] = [0, 1, 2].map(|at| holder.operand(at).constant_integer());
            (to? - from?).checked_div(by?)?.try_into().ok()
        }
        "scf.forall" => {
            let axes = holder.integers("staticUpperBound").into_iter();
            let mut axes = axes.zip(holder.integers("staticStep"));
            axes.try_fold(1i64, |all, (to, by)| all.checked_mul(to?.checked_div(by?)?))
        }
        "scf.while" | "scf.parallel" | "affine.for" | "affine.parallel" => None,
        _ => Some(1),
    };
    turns().unwrap_or(i64::MAX).max(1)
}
