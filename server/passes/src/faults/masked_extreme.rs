//! For a masked `maximumf`, `convert-vector-to-llvm` fills the idle lanes with the negative number
//! nearest to zero, which beats any other. For a `minimumf` it takes the largest finite one.
//!
//! <https://github.com/llvm/llvm-project/pull/222275>

use super::{
    fault::{Fault, VECTOR_LOWERINGS, rewrite},
    reductions::{is_of_kind, with_its_mask},
};
use lowerdeck_mlir::{Builder, Mapping, Op, Pass, float_attr};

pub const FAULT: Fault = Fault {
    mark: "<masked-extreme>",
    spoils,
    culprits: VECTOR_LOWERINGS,
    way: "avoid-masked-extreme",
    pass: Some(Pass {
        name: "avoid-masked-extreme",
        summary: "Fill the masked lanes of a maximum or a minimum with an infinity",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

fn spoils(op: Op) -> bool {
    op.name() == "vector.reduction"
        && with_its_mask(op).1.is_some()
        && (is_of_kind(op, "maximumf") || is_of_kind(op, "minimumf"))
}

fn avoid(op: Op) {
    let (whole, lanes) = (with_its_mask(op).0, op.operand(0));
    let b = Builder::before(whole);
    let loser = if is_of_kind(op, "maximumf") { f64::NEG_INFINITY } else { f64::INFINITY };
    let loser = b.constant(float_attr(loser, op.result().r#type()));
    let losers = b.convert("vector.broadcast", loser, lanes.r#type());
    let mut mapping = Mapping::default();
    mapping.insert(lanes, b.select(whole.operand(0), lanes, losers));
    whole.replace(&b.copy(op, &mut mapping).results());
}
