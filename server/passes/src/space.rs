//! The turns of an `scf.parallel`, numbered from zero.

use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Op, Value, types_of};

/// One index of a loop. A start of 0 and a step of 1 are absent, so they cost no ops.
#[derive(Clone, Copy)]
pub struct Axis {
    start: Option<Value>,
    step: Option<Value>,
    pub turns: Value,
}

fn unless(value: Value, constant: i128) -> Option<Value> {
    (value.constant_integer() != Some(constant)).then_some(value)
}

/// Whether the loop has one index, which goes up from zero by ones.
pub fn counts_up(parallel: Op) -> bool {
    let [start, _, step] = parallel.operands()[..] else { return false };
    unless(start, 0).is_none() && unless(step, 1).is_none()
}

pub fn axes(b: Builder, parallel: Op) -> Vec<Axis> {
    let (operands, rank) = (parallel.operands(), parallel.body().arguments().len());
    let axis = |(&start, &end, &step)| {
        let (start, step) = (unless(start, 0), unless(step, 1));
        let length = start.map_or(end, |start| b.subi(end, start));
        let length = b.apply("arith.maxsi", &[length, b.index(0)]);
        Axis { start, step, turns: step.map_or(length, |step| divide_up(b, length, step)) }
    };
    izip!(&operands[..rank], &operands[rank..], &operands[2 * rank..]).map(axis).collect()
}

pub fn divide_up(b: Builder, x: Value, y: Value) -> Value {
    b.apply("arith.divui", &[b.addi(x, b.subi(y, b.index(1))), y])
}

pub fn product(b: Builder, factors: impl IntoIterator<Item = Value>) -> Value {
    factors.into_iter().reduce(|x, y| b.muli(x, y)).unwrap_or_else(|| b.index(1))
}

/// The digits of `number` where each has its own base, and the last varies fastest.
pub fn digits(b: Builder, mut number: Value, bases: &[Value]) -> Vec<Value> {
    let mut digits = Vec::new();
    for &base in bases[1..].iter().rev() {
        digits.push(b.apply("arith.remui", &[number, base]));
        number = b.apply("arith.divui", &[number, base]);
    }
    digits.into_iter().chain([number]).rev().collect()
}

/// The loop's own indices along `axes`, at the turn of this number.
pub fn indices(b: Builder, axes: &[Axis], turn: Value) -> Vec<Value> {
    let digits = digits(b, turn, &axes.iter().map(|axis| axis.turns).collect_vec());
    let index = |(axis, digit): (&Axis, Value)| {
        let offset = axis.step.map_or(digit, |step| b.muli(digit, step));
        axis.start.map_or(offset, |start| b.addi(start, offset))
    };
    axes.iter().zip(digits).map(index).collect()
}

/// An `scf.parallel` whose indices count from zero up to `ends`.
pub fn parallel(b: Builder, ends: &[Value], body: impl FnOnce(Builder, &[Value])) -> Op {
    let rank = ends.len();
    let operands = [vec![b.index(0); rank], ends.to_vec(), vec![b.index(1); rank]].concat();
    let (region, _) = b.yielding("scf.reduce", &types_of(ends), |b, indices| {
        body(b, indices);
        Vec::new()
    });
    b.op("scf.parallel", &operands, &[]).segments(&[rank, rank, rank, 0]).region(region).build()
}
