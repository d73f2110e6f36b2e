//! A `memref.subview` that drops some axes of size one and keeps others is told apart by its
//! strides. Upstream leaves the view's steps out of those, finds no answer, and reads past it.

use super::fault::{Fault, rewrite};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Op, Pass, Strided, TypeExt};

pub const FAULT: Fault = Fault {
    mark: "<stepped-unit>",
    spoils,
    culprits: "expand-strided-metadata fold-memref-alias-ops sparsifier",
    way: "avoid-stepped-unit",
    pass: Some(Pass {
        name: "avoid-stepped-unit",
        summary: "Work out the strides of a view that steps along an axis of size one",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

fn spoils(op: Op) -> bool {
    op.name() == "memref.subview" && {
        let (sizes, steps) = (op.integers("static_sizes"), op.integers("static_strides"));
        let kept = op.result().r#type().shape().unwrap_or_default();
        kept.len() < sizes.len() && kept.contains(&Some(1)) && steps.iter().any(|&it| it != Some(1))
    }
}

fn avoid(op: Op) {
    let (b, of) = (Builder::before(op), op.result().r#type());
    let (base, whole) = b.strided_parts(op.operand(0));
    let mut given = op.operands().into_iter().skip(1);
    let [starts, sizes, steps] = ["static_offsets", "static_sizes", "static_strides"].map(|name| {
        let value = |it: Option<i64>| it.map(|it| b.index(it as u64)).or_else(|| given.next());
        op.integers(name).into_iter().flat_map(value).collect_vec()
    });
    let moved = |offset, (start, &stride)| b.addi(offset, b.muli(start, stride));
    let offset = izip!(starts, &whole.strides).fold(whole.offset, moved);
    // It makes no difference which of several axes of size one is kept.
    let mut wanted = of.shape().unwrap_or_default().into_iter().peekable();
    let (sizes, strides) = izip!(op.integers("static_sizes"), sizes, steps, whole.strides)
        .filter(|axis| wanted.next_if_eq(&axis.0.map(|it| it as _)).is_some())
        .map(|(_, size, step, stride)| (size, b.muli(step, stride)))
        .unzip();
    if let Some(view) = b.reinterpret(base, of, &Strided { offset, sizes, strides }) {
        op.replace(&[view]);
    }
}
