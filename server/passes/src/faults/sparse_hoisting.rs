//! The sparsifier decides which tensors may be changed in place, and only then hoists ops out of
//! loops. A tensor that each turn made anew is then made once, and keeps the last turn's changes.
//! With the hoisting done first, the decision allows for it.

use super::fault::Fault;
use lowerdeck_mlir::{Op, TypeLike};

pub const FAULT: Fault = Fault {
    mark: "<sparse-hoisting>",
    spoils,
    culprits: "sparsifi*",
    way: "pre-sparsification-rewrite,loop-invariant-code-motion",
    pass: None,
};

fn spoils(op: Op) -> bool {
    op.results().iter().any(|result| result.r#type().is_tensor())
        && op.ancestors().any(|holder| matches!(holder.dialect(), "scf" | "affine"))
}
