//! `canonicalize` makes a `select` of a masked `vector.multi_reduction` over axes of size one. For
//! an idle lane that gives the source's element, where it should give the accumulator's.

use super::{
    fault::{Fault, rewrite},
    lanes::flatten,
    reductions::{sizes, with_its_mask},
};
use lowerdeck_mlir::{Builder, Mapping, Op, Pass, TypeExt, TypeLike, ty};

pub const FAULT: Fault = Fault {
    mark: "<unit-reduction>",
    spoils,
    culprits: "canonicalize inline sparsifier",
    way: "avoid-unit-reduction",
    pass: Some(Pass {
        name: "avoid-unit-reduction",
        summary: "Select by the mask after a multi_reduction over axes of size one",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

fn spoils(op: Op) -> bool {
    let count = |value| sizes(value).into_iter().product::<u64>();
    op.name() == "vector.multi_reduction"
        && with_its_mask(op).1.is_some()
        && !op.operand(0).r#type().is_scalable()
        && count(op.operand(0)) == count(op.result())
}

fn avoid(op: Op) {
    let (whole, Some(mask)) = with_its_mask(op) else { return };
    let (b, of) = (Builder::before(whole), op.result().r#type());
    let is_active = match of.is_vector() {
        true => b.convert("vector.shape_cast", mask, of.with_element(ty("i1"))),
        false => b.lane(flatten(b, mask), b.index(0)),
    };
    let unmasked = b.copy(op, &mut Mapping::default()).result();
    whole.replace(&[b.select(is_active, unmasked, op.operand(1))]);
}
