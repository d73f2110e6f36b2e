//! A `memref.copy` to or from a slice, as a pad or a concat leaves it, becomes a call of a library
//! that moves one element at a time. As a structured op it can be scheduled.

use crate::{
    device,
    linear::{Operand, Space},
    sharing::Sharing,
};
use lowerdeck_mlir::{Builder, Loop, MemRef, Op};

/// `None` for any other op, and for a copy that `memcpy` does.
pub fn space_of(op: Op) -> Option<Space> {
    let types = (op.name() == "memref.copy")
        .then(|| [0, 1].map(|at| MemRef::of(op.operand(at).r#type())))?;
    let [Some(from), Some(to)] = types else { return None };
    let [inputs, outputs] = [0, 1].map(|at| vec![Operand::whole(op.operand(at))]);
    // A tile's copy onto itself is yet to be folded away.
    let is_in_a_tile = op.ancestors().any(|it| it.name() == "scf.forall");
    (from.layout.or(to.layout).is_some() && !is_in_a_tile && !device::is_on_device(op))
        .then(|| Space { inputs, outputs, loops: vec![Loop::Parallel; to.shape.len()] })
}

pub fn expose(module: Op, sharing: &Sharing, is_worth: impl Fn(Op, &Space) -> bool) {
    for op in module.find_all("memref.copy") {
        let is_apart = |_: &Space| !sharing.may_share(op.operand(0), op.operand(1));
        if let Some(space) = space_of(op).filter(|it| is_worth(op, it)).filter(is_apart) {
            space.build(Builder::before(op), |_, elements| vec![elements[0]]);
            op.erase();
        }
    }
}
