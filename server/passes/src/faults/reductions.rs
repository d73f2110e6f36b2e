//! Vector reductions, with or without a `vector.mask` round them.

use itertools::Itertools;
use lowerdeck_mlir::{Builder, Op, Type, TypeExt, Value, attr, integers_attr};
use std::ops::Range;

pub fn is_of_kind(op: Op, kind: &str) -> bool {
    op.attribute("kind") == Some(attr(&format!("#vector.kind<{kind}>")))
}

/// The op that has to be replaced in this one's place, and the mask if that is a `vector.mask`.
pub fn with_its_mask(op: Op) -> (Op, Option<Value>) {
    let holder = op.parent().filter(|holder| holder.name() == "vector.mask");
    holder.map_or((op, None), |holder| (holder, Some(holder.operand(0))))
}

pub fn sizes(vector: Value) -> Vec<u64> {
    vector.r#type().shape().into_iter().flatten().flatten().collect()
}

/// Repeats a vector along new first axes.
pub fn repeat(b: Builder, vector: Value, times: &[u64]) -> Value {
    let of = Type::vector(&[times, &sizes(vector)].concat(), vector.r#type().element());
    b.convert("vector.broadcast", vector, of)
}

/// A `vector.multi_reduction` of the kind that `model` has, over `[source, accumulator]`.
pub fn reduce(
    b: Builder,
    model: Op,
    operands: [Value; 2],
    axes: Range<usize>,
    mask: Option<Value>,
) -> Value {
    let (of, axes) = (operands[1].r#type(), axes.map(|axis| Some(axis as i64)).collect_vec());
    let kind = model.attribute("kind").expect("a reduction has a kind");
    let build = |b: Builder| {
        let reduction = b.op("vector.multi_reduction", &operands, &[of]).attr("kind", kind);
        reduction.attr("reduction_dims", integers_attr(&axes)).value()
    };
    let Some(mask) = mask else { return build(b) };
    let (region, _) = b.yielding("vector.yield", &[], |b, _| vec![build(b)]);
    b.op("vector.mask", &[mask], &[of]).region(region).value()
}
