//! The ops that move elements about. Most have a twin that takes its sizes as operands.

use crate::{conversions::convert, hlo::Hlo};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, TypeExt, Value, ty};
use lowerdeck_tensors::{
    self as tensors, Count, Counting, Cut, Padding, dynamic, numbers, only, rank, sizes,
};

/// An attribute, or in the dynamic twin an operand.
fn list(b: Builder, op: Hlo, attribute: &str, operand: usize) -> Option<Vec<Count>> {
    match op.0.operands().get(operand) {
        Some(&given) => numbers(b, given),
        None => Some(op.integers(attribute).into_iter().map(Count::from).collect()),
    }
}

fn result_sizes(b: Builder, op: Hlo, operand: usize) -> Option<Vec<Count>> {
    op.result_sizes(&list(b, op, "", operand)?)
}

pub fn reshape(b: Builder, op: Hlo) -> Option<Value> {
    let (x, to) = (op.0.operand(0), result_sizes(b, op, 1)?);
    let to = tensors::complete(b, &sizes(b, x), &to, "a reshape must keep the number of elements");
    Some(tensors::reshape(b, x, &to.ok()?))
}

pub fn broadcast(b: Builder, op: Hlo) -> Option<Value> {
    let (x, to) = (op.0.operand(0), result_sizes(b, op, 1)?);
    let axes = match op.name() {
        "broadcast" => (to.len() - rank(x)..to.len()).collect(),
        _ => op.axes("broadcast_dimensions"),
    };
    let own = sizes(b, x);
    let only_adds_ones = axes.is_sorted()
        && to.iter().enumerate().all(|(axis, size)| match axes.iter().position(|&it| it == axis) {
            Some(at) => own[at] == *size,
            None => size.is(1),
        });
    // As a map it would fuse with its neighbours, but a list of sizes would be lost.
    Some(match only_adds_ones && tensors::listed(x).is_some() {
        true => tensors::reshape(b, x, &to),
        false => tensors::broadcast(b, x, &axes, &to),
    })
}

pub fn iota(b: Builder, op: Hlo) -> Option<Value> {
    let (axis, of) = (op.axis("iota_dimension")?, op.result_element());
    Some(tensors::tabulate(b, &result_sizes(b, op, 0)?, of, |b, at| {
        convert(b, b.index_cast(at[axis].value(b), ty("i64")), of, [false; 2])
    }))
}

pub fn size(b: Builder, op: Hlo) -> Option<Value> {
    let size = tensors::size(b, op.0.operand(0), op.axis("dimension")?);
    Some(tensors::list(b, &[size], &[], op.result_element()))
}

pub fn slice(b: Builder, op: Hlo) -> Option<Value> {
    let [starts, ends, steps] = [("start_indices", 1), ("limit_indices", 2), ("strides", 3)]
        .map(|(name, at)| list(b, op, name, at));
    let (starts, steps) = (starts?, steps?);
    let to = izip!(&starts, ends?, &steps)
        .map(|(&start, end, &step)| b.quotient_up(b.minus(end, start), step));
    let cuts = izip!(&starts, op.result_sizes(&to.collect_vec())?, &steps);
    let cuts = cuts.map(|(&start, size, &step)| Cut { start, size, step });
    Some(tensors::slice(b, op.0.operand(0), &cuts.collect_vec()))
}

pub fn pad(b: Builder, op: Hlo) -> Option<Value> {
    let names = [("edge_padding_low", 2), ("edge_padding_high", 3), ("interior_padding", 4)];
    let [low, high, between] = names.map(|(name, at)| list(b, op, name, at));
    let paddings = izip!(low?, high?, between?)
        .map(|(low, high, between)| Padding { ends: [low, high], between });
    Some(tensors::pad(b, op.0.operand(0), only(b, op.0.operand(1)), &paddings.collect_vec()))
}

/// An index that a program has computed. One too large for any tensor stays so, with room to add to.
pub fn index(b: Builder, x: Value, is_unsigned: bool) -> Count {
    const FAR: i64 = 1 << 62;
    let wide = convert(b, x, ty("i64"), [is_unsigned; 2]);
    let near = |name, x, bound: i64| b.apply(name, &[x, b.number(bound, ty("i64"))]);
    dynamic(b.as_index(match (x.r#type().bits() < Some(64), is_unsigned) {
        (true, _) => wide,
        (false, true) => near("arith.minui", wide, FAR),
        (false, false) => near("arith.maxsi", near("arith.minsi", wide, FAR), -FAR),
    }))
}

/// The start nearest to `start` from which `length` elements lie within `size`.
pub fn clamped(b: Builder, start: Count, length: Count, size: Count) -> Count {
    if length == size { 0.into() } else { b.most(b.least(start, b.minus(size, length)), 0.into()) }
}

/// The operands from `first` on say where a part of these sizes begins.
fn starts(b: Builder, op: Hlo, first: usize, part: &[Count]) -> Vec<Count> {
    let start = |(at, &length, size): (usize, &Count, Count)| {
        clamped(b, index(b, only(b, op.0.operand(at)), op.takes_unsigned(at)), length, size)
    };
    izip!(first.., part, sizes(b, op.0.operand(0))).map(start).collect()
}

pub fn dynamic_slice(b: Builder, op: Hlo) -> Option<Value> {
    let to = op.integers("slice_sizes").into_iter().map(Count::from).collect_vec();
    let cuts = izip!(starts(b, op, 1, &to), &to).map(|(start, &size)| Cut::new(start, size));
    Some(tensors::slice(b, op.0.operand(0), &cuts.collect_vec()))
}

pub fn update_slice(b: Builder, op: Hlo) -> Option<Value> {
    let (whole, part) = (op.0.operand(0), op.0.operand(1));
    let starts = starts(b, op, 2, &sizes(b, part));
    Some(tensors::insert(b, part, whole, &starts, &vec![1.into(); starts.len()]))
}
