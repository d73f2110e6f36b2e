//! Ops that take elements or slices of a tensor or a memref. Each axis is held to its own size,
//! which a check of addresses could not do.

use super::site::{
    Guards,
    Number::{self, Known},
    axis_of, mixed, on_axis,
};
use lowerdeck_mlir::{AttributeExt, Op, TypeExt, Value, affine_map_attr, ty};

fn element_at(g: &mut Guards<'_, '_>, shaped: Value, indices: &[Number]) {
    spans(g, shaped, indices, |_| Some(1));
}

/// `lanes` tells how many elements are taken along an axis, if they must all be there.
fn spans(
    g: &mut Guards<'_, '_>,
    shaped: Value,
    indices: &[Number],
    lanes: impl Fn(usize) -> Option<u64>,
) {
    for (axis, (size, &first)) in g.sizes(shaped).into_iter().zip(indices).enumerate() {
        let Some(lanes) = lanes(axis) else { continue };
        let (on, starts_inside) = (on_axis(axis, indices.len()), g.within(first, size));
        if lanes == 1 {
            let message = format!("is out of bounds: index {{0}} of {{1}}{on}");
            g.demand(starts_inside, &message, &[first, size]);
        } else {
            let last = g.add(first, Known(lanes as i64 - 1));
            let message = format!("is out of bounds: indices {{0}} to {{1}} of {{2}}{on}");
            g.demand(g.and(starts_inside, g.within(last, size)), &message, &[first, last, size]);
        }
    }
}

/// The operand of this number is indexed by those after it.
fn indexed(op: Op, operand: usize) -> (Value, Vec<Number>) {
    let shaped = op.operand(operand);
    let rank = shaped.r#type().shape().map_or(0, |shape| shape.len());
    (shaped, op.operands()[operand + 1..].iter().take(rank).map(|&it| it.into()).collect())
}

pub fn element(g: &mut Guards<'_, '_>, op: Op, operand: usize) {
    let (shaped, indices) = indexed(op, operand);
    element_at(g, shaped, &indices);
}

pub fn affine_element(g: &mut Guards<'_, '_>, op: Op, operand: usize) {
    let Some(map) = op.attribute("map").and_then(AttributeExt::as_affine_map) else { return };
    let inputs = &op.operands()[operand + 1..];
    let index = |axis: usize| match map.result(axis) {
        Ok(it) if it.is_constant() => Known(it.constant_value()),
        Ok(it) if it.is_dim() => inputs[it.dim_position()].into(),
        _ => {
            let apply = g.b.op("affine.apply", inputs, &[ty("index")]);
            apply.attr("map", affine_map_attr(map.sub_map(&[axis]))).value().into()
        }
    };
    let indices: Vec<_> = (0..map.result_count()).map(index).collect();
    element_at(g, op.operand(operand), &indices);
}

/// A vector may run on from one row of a memref into the next, so only its start is held to the
/// axes, unless there is just one.
pub fn vector(g: &mut Guards<'_, '_>, op: Op, operand: usize, vector: Value) {
    let (shaped, indices) = indexed(op, operand);
    let is_flat = indices.len() == 1 && shaped.r#type().element() != vector.r#type();
    match vector.r#type().shape().as_deref() {
        Some(&[lanes]) if is_flat => spans(g, shaped, &indices, |_| lanes),
        _ => element_at(g, shaped, &indices),
    }
}

/// The axes that a transfer says are in bounds, and those that its vector does not have.
pub fn transfer(g: &mut Guards<'_, '_>, op: Op, operand: usize, vector: Value) {
    let (shaped, indices) = indexed(op, operand);
    let has_mask = op.operand_segments().last().is_some_and(|mask| !mask.is_empty())
        || op.parent().is_some_and(|parent| parent.name() == "vector.mask");
    let map = op.attribute("permutation_map").and_then(AttributeExt::as_affine_map);
    let (Some(map), Some(lanes), false) = (map, vector.r#type().shape(), has_mask) else { return };
    let promised = op.attribute("in_bounds").and_then(AttributeExt::as_array).unwrap_or_default();
    let along = |axis| {
        let is_it =
            |&at: &usize| map.result(at).is_ok_and(|it| it.is_dim() && it.dim_position() == axis);
        (0..map.result_count()).find(is_it)
    };
    spans(g, shaped, &indices, |axis| match along(axis) {
        Some(at) => {
            lanes[at].filter(|_| promised.get(at).and_then(|it| it.as_integer()) == Some(1))
        }
        None => Some(1),
    });
}

/// The operand of this number is the whole. One before it is what is put in the slice.
pub fn slice(g: &mut Guards<'_, '_>, op: Op, operand: usize) {
    let (segments, whole) = (op.operand_segments(), g.sizes(op.operand(operand)));
    let list = |name, at: usize| mixed(op.integers(name), &segments[operand + at]);
    let (offsets, sizes) = (list("static_offsets", 1), list("static_sizes", 2));
    // A slice with no elements may lie anywhere.
    let is_empty = sizes.iter().fold(Known(0), |any, &size| g.or(any, g.equal(size, Known(0))));
    for (axis, stride) in list("static_strides", 3).into_iter().enumerate() {
        let (first, size, on) = (offsets[axis], sizes[axis], on_axis(axis, whole.len()));
        g.demand(g.at_most(Known(0), size), &format!("has the size {{0}}{on}"), &[size]);
        let last = g.add(first, g.mul(g.add(size, Known(-1)), stride));
        let is_inside = g.and(g.within(first, whole[axis]), g.within(last, whole[axis]));
        let message = format!("is out of bounds: indices {{0}} to {{1}} of {{2}}{on}");
        g.demand(g.or(is_empty, is_inside), &message, &[first, last, whole[axis]]);
    }
    if operand == 1 {
        // The part may lack axes of size 1, but its dynamic ones are those of the slice.
        let part = g.sizes(op.operand(0)).into_iter().enumerate();
        let dynamic = part.filter(|(_, size)| matches!(size, Number::Of(_)));
        for ((axis, own), &size) in dynamic.zip(&segments[3]) {
            g.demand_equal((&axis_of(axis, 0), own), ("the slice's", size.into()));
        }
    }
}

pub fn axis(g: &mut Guards<'_, '_>, op: Op) {
    if let Some(shape) = op.operand(0).r#type().shape() {
        let (axis, rank) = (op.operand(1).into(), Known(shape.len() as i64));
        g.demand(g.within(axis, rank), "is out of bounds: axis {0} of {1}", &[axis, rank]);
    }
}
