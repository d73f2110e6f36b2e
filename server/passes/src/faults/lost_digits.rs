//! `convert-math-to-llvm` makes exp(x) - 1 of `expm1` and log(1 + x) of `log1p`, which are zero for
//! a small x. `convert-math-to-libm` cannot go first: it fails on any op that libm lacks.

use super::{
    apart,
    fault::{Fault, spoiled},
};
use crate::gpu;
use lowerdeck_mlir::{Op, Pass, TypeExt, TypeLike};

pub const FAULT: Fault = Fault {
    mark: "<lost-digits>",
    spoils,
    culprits: "convert-math-to-llvm sparsifier",
    way: "avoid-lost-digits",
    pass: Some(Pass {
        name: "avoid-lost-digits",
        summary: "Call libm for expm1 and log1p, which lose their digits as exp and log",
        options: &[],
        run: |module, _| {
            apart::lower(&spoiled(module, spoils), None, &["convert-math-to-libm"], drop)
        },
    }),
};

fn spoils(op: Op) -> bool {
    let of = || op.result().r#type();
    matches!(op.name(), "math.expm1" | "math.log1p")
        && of().elem_type().is_some()
        && !(of().is_tensor() || of().is_scalable() || gpu::is_on_device(op))
}
