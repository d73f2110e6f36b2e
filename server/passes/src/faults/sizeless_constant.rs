//! `x - x`, `x ^ x` and a comparison of `x` with itself fold to a constant of the result's type.
//! For a tensor of dynamic size there is no such constant, and the next pass fails on it.

use super::fault::{Fault, rewrite};
use itertools::Itertools;
use lowerdeck_mlir::{Builder, Op, Pass, TypeExt};
use lowerdeck_text::matches;

pub const FAULT: Fault = Fault {
    mark: "<sizeless-constant>",
    spoils,
    culprits: "*",
    way: "avoid-sizeless-constant",
    pass: Some(Pass {
        name: "avoid-sizeless-constant",
        summary: "Spell out as linalg an op that would fold to a constant of dynamic size",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

fn spoils(op: Op) -> bool {
    matches("arith.subi arith.xori arith.cmpi", op.name())
        && op.operand(0) == op.operand(1)
        && op.result().r#type().shape().is_some_and(|shape| shape.contains(&None))
        && !op.result().r#type().has_encoding()
}

fn avoid(op: Op) {
    let (b, tensor, of) = (Builder::before(op), op.operand(0), op.result().r#type());
    let shape = of.shape().unwrap_or_default();
    let dynamic = shape.iter().positions(Option::is_none);
    let sizes = dynamic.map(|axis| b.dim(tensor, b.index(axis as u64))).collect_vec();
    let empty = b.op("tensor.empty", &sizes, &[of]).value();
    let each = b.elementwise(&[tensor], &[empty], |b, x| {
        vec![b.op(op.name(), &[x[0], x[0]], &[of.element()]).attributes_of(op).value()]
    });
    op.replace(&each.results());
}
