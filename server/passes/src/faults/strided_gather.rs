//! The indices of a `vector.gather` or a `vector.scatter` count the elements of its base, row after
//! row. `convert-vector-to-llvm` adds them to an address, which is wrong where the base has gaps.

use super::{
    fault::{Fault, VECTOR_LOWERINGS, rewrite},
    lanes::{Access, flatten},
};
use crate::space;
use itertools::Itertools;
use lowerdeck_mlir::{Builder, MemRef, Op, Pass, Type, TypeLike, layout_of};

pub const FAULT: Fault = Fault {
    mark: "<strided-gather>",
    spoils,
    culprits: VECTOR_LOWERINGS,
    way: "avoid-strided-gather",
    pass: Some(Pass {
        name: "avoid-strided-gather",
        summary: "Gather from a slice, and scatter to one, lane by lane",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

fn spoils(op: Op) -> bool {
    let has_gaps = |of: Type| {
        MemRef::of(of).is_some_and(|memref| memref.layout.is_some() && !memref.shape.is_empty())
            && layout_of(of).is_none_or(|layout| layout.strides != [Some(1)])
    };
    matches!(op.name(), "vector.gather" | "vector.scatter")
        && Access::of(op).is_some_and(|access| has_gaps(access.base.r#type()))
}

fn avoid(op: Op) {
    let Some(access) = Access::of(op) else { return };
    let (b, &[steps, mask, lanes]) = (Builder::before(op), &access.rest[..]) else { return };
    let sizes = (0..access.indices.len() as u64).map(|axis| b.dim(access.base, b.index(axis)));
    let (sizes, steps) = (sizes.collect_vec(), flatten(b, steps));
    let axes = access.indices.iter().zip(&sizes);
    let start = axes.fold(b.index(0), |rows, (&index, &size)| b.addi(b.muli(rows, size), index));
    // An empty base has only idle lanes, whose places are worked out all the same.
    let sizes = sizes.iter().map(|&size| b.apply("arith.maxui", &[size, b.index(1)])).collect_vec();
    access.by_lane(lanes, Some(mask), |b, lane, _| {
        let step = b.lane(steps, lane);
        let step = if step.r#type().is_index() { step } else { b.as_index(step) };
        (space::digits(b, b.addi(start, step), &sizes), None)
    });
}
