//! `vector.fma` promises one rounding, and becomes `llvm.fmuladd`, which may round twice. It does
//! for f16 and bf16, and on a CPU with no such instruction.

use super::fault::{Fault, VECTOR_LOWERINGS, rewrite};
use crate::folds::MAY_ROUND;
use lowerdeck_mlir::{Builder, Op, Pass};

pub const FAULT: Fault = Fault {
    mark: "<unfused>",
    spoils,
    culprits: VECTOR_LOWERINGS,
    way: "avoid-unfused",
    pass: Some(Pass {
        name: "avoid-unfused",
        summary: "Make math.fma of vector.fma, so that it rounds once on any CPU",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

fn spoils(op: Op) -> bool {
    op.name() == "vector.fma" && op.attribute(MAY_ROUND).is_none()
}

fn avoid(op: Op) {
    op.replace(&[Builder::before(op).apply("math.fma", &op.operands())]);
}
