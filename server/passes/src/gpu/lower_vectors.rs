//! The first half of `convert-vector-to-llvm`, for kernels. That pass does not know shared memory,
//! and `convert-gpu-to-nvvm`, which does, has only its second half.

use super::placement::is_on_device;
use crate::script;
use lowerdeck_mlir::{Failure, Op, Options, Pass};
use lowerdeck_text::matches;

pub const PASS: Pass = Pass {
    name: "gpu-lower-vectors",
    summary: "Spell out a kernel's transfers, contractions, reductions and masks in plain vector ops",
    options: &[],
    run,
};

/// Whether this pass would change an op.
pub fn applies(op: Op) -> bool {
    let taken = "vector.transfer_* vector.contract vector.outerproduct vector.transpose \
                 vector.shape_cast vector.create_mask vector.constant_mask \
                 vector.multi_reduction";
    matches(taken, op.name()) && is_on_device(op)
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    script::run(module, include_str!("lower_vectors.mlir"), "lower_vectors")
        .ok_or_else(|| Failure::at(module, "`gpu-lower-vectors` could not take these ops apart."))
}
