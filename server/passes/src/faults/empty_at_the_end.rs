//! `tensor.concat` and `tensor.pad` are bufferized as copies into views of the result. An empty
//! operand's view may start where the result ends, and the verifier refuses that of a static size.

use super::{
    fault::{BUFFERIZERS, Fault, rewrite},
    hidden_sizes::hide_sizes,
};
use lowerdeck_mlir::{Op, Pass, TypeExt};

pub const FAULT: Fault = Fault {
    mark: "<empty-at-the-end>",
    spoils,
    culprits: BUFFERIZERS,
    way: "avoid-empty-at-the-end",
    pass: Some(Pass {
        name: "avoid-empty-at-the-end",
        summary: "Hide the sizes of a concat or a pad whose operand may be empty",
        options: &[],
        run: |module, _| rewrite(module, spoils, hide_sizes),
    }),
};

fn spoils(op: Op) -> bool {
    let last = match op.name() {
        "tensor.concat" => op.operand(op.operands().len() - 1),
        "tensor.pad" => op.operand(0),
        _ => return false,
    };
    let [part, whole] = [last, op.result()].map(|it| it.r#type().shape().unwrap_or_default());
    let is_joined = |axis: usize| op.integer("dim").is_none_or(|dim| dim == axis as i64);
    let may_be_at_the_end = |axis: usize| match whole[axis] {
        Some(size) => size == 0 || (is_joined(axis) && part[axis].unwrap_or(0) == 0),
        None => false,
    };
    !op.result().r#type().has_encoding() && (0..whole.len()).any(may_be_at_the_end)
}
