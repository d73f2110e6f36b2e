//! `finalize-memref-to-llvm` takes the sizes of a `memref.reshape` for indices whatever their type,
//! and leaves casts from a narrower one that nothing removes.

use super::fault::{Fault, rewrite};
use lowerdeck_mlir::{Builder, Op, Pass, TypeExt, ty};

pub const FAULT: Fault = Fault {
    mark: "<narrow-shape>",
    spoils,
    culprits: "convert-scf-to-cf finalize-memref-to-llvm sparsifier",
    way: "avoid-narrow-shape",
    pass: Some(Pass {
        name: "avoid-narrow-shape",
        summary: "Give memref.reshape its sizes as indices",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

fn spoils(op: Op) -> bool {
    op.name() == "memref.reshape" && op.operand(1).r#type().bits().is_some_and(|bits| bits != 64)
}

fn avoid(op: Op) {
    let (b, sizes) = (Builder::before(op), op.operand(1));
    let (shape, rank) = (sizes.r#type().shape().unwrap_or_default(), b.dim(sizes, b.index(0)));
    let wide = match shape[..] {
        [None] => b.index_list(rank),
        _ => b.op("memref.alloca", &[], &[ty("index").memref_of(&shape)]).segments(&[0, 0]).value(),
    };
    b.each(b.index(0), rank, |b, axis| b.store(b.as_index(b.load(sizes, &[axis])), wide, &[axis]));
    op.set_operand(1, wide);
}
