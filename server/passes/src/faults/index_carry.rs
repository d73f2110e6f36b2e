//! `convert-arith-to-llvm` leaves `index` in the LLVM op that it makes of `arith.addui_extended`.

use super::fault::{Fault, rewrite};
use lowerdeck_mlir::{Builder, Op, Pass, TypeExt, TypeLike};

pub const FAULT: Fault = Fault {
    mark: "<index-carry>",
    spoils,
    culprits: "convert-arith-to-llvm convert-gpu-to-nvvm sparsifier",
    way: "avoid-index-carry",
    pass: Some(Pass {
        name: "avoid-index-carry",
        summary: "Find the carry of a sum of indices by comparing the sum with a term",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

fn spoils(op: Op) -> bool {
    op.name() == "arith.addui_extended" && op.result().r#type().element().is_index()
}

fn avoid(op: Op) {
    let b = Builder::before(op);
    let sum = b.addi(op.operand(0), op.operand(1));
    op.replace(&[sum, b.compare("ult", sum, op.operand(0))]);
}
