//! A `vector.multi_reduction` over no axes becomes its source, without the accumulator or the mask.
//!
//! <https://github.com/llvm/llvm-project/issues/129415>

use super::{
    fault::{Fault, rewrite},
    reductions::{reduce, repeat, sizes, with_its_mask},
};
use lowerdeck_mlir::{Builder, Op, Pass, TypeExt};

pub const FAULT: Fault = Fault {
    mark: "<empty-reduction>",
    spoils,
    culprits: "*",
    way: "avoid-empty-reduction",
    pass: Some(Pass {
        name: "avoid-empty-reduction",
        summary: "Give a multi_reduction over no axes an axis of one, so it keeps its accumulator",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

fn spoils(op: Op) -> bool {
    op.name() == "vector.multi_reduction"
        && op.integers("reduction_dims").is_empty()
        && !sizes(op.operand(0)).is_empty()
        && !op.operand(0).r#type().is_scalable()
}

fn avoid(op: Op) {
    let (whole, mask) = with_its_mask(op);
    let b = Builder::before(whole);
    let (source, mask) = (repeat(b, op.operand(0), &[1]), mask.map(|mask| repeat(b, mask, &[1])));
    whole.replace(&[reduce(b, op, [source, op.operand(1)], 0..1, mask)]);
}
