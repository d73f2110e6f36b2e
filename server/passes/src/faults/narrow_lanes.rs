//! A memref gives each `i1` or `i4` a byte, and each `i24` four. LLVM packs a vector's lanes with no
//! gaps, and the lowerings of `vector` load and store it as if the two were alike.

use super::{
    fault::{Fault, rewrite},
    lanes::Access,
    reductions::sizes,
};
use lowerdeck_mlir::{AttributeExt, Builder, Op, Pass, TypeExt, TypeLike, Value};
use lowerdeck_text::matches;

pub const FAULT: Fault = Fault {
    mark: "<narrow-lanes>",
    spoils,
    culprits: "convert-vector-to-* convert-gpu-to-nvvm gpu-lower-vectors sparsifier",
    way: "avoid-narrow-lanes",
    pass: Some(Pass {
        name: "avoid-narrow-lanes",
        summary: "Load and store vectors of i1, i4 and other odd widths lane by lane",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

const ACCESSES: &str = "vector.load vector.store vector.maskedload vector.maskedstore \
    vector.expandload vector.compressstore vector.transfer_*";

fn spoils(op: Op) -> bool {
    let is_padded = |bits: u32| bits < 8 || !bits.is_power_of_two();
    let is_narrow = |access: Access| {
        access.base.r#type().bits().is_some_and(is_padded) && !access.indices.is_empty()
    };
    // `convert-vector-to-scf` makes rows or scalars of any other transfer.
    let is_row = || {
        let map = op.attribute("permutation_map").and_then(AttributeExt::as_affine_map);
        let vector =
            op.results().into_iter().chain(op.operands()).rfind(|it| it.r#type().is_vector());
        map.is_none_or(|map| map.is_minor_identity())
            && vector.is_some_and(|it| sizes(it).len() == 1)
    };
    matches(ACCESSES, op.name()) && Access::of(op).is_some_and(is_narrow) && is_row()
}

fn avoid(op: Op) {
    let Some(access) = Access::of(op) else { return };
    let (b, rest) = (Builder::before(op), &access.rest);
    let all = |scalar: Value| b.convert("vector.broadcast", scalar, op.result().r#type());
    let (lanes, mask) = match op.name() {
        "vector.load" => (all(b.number(0, access.base.r#type().element())), None),
        "vector.transfer_read" => (all(rest[0]), rest.get(1).copied()),
        "vector.store" | "vector.transfer_write" => (op.operand(0), rest.first().copied()),
        _ => (rest[1], Some(rest[0])),
    };
    access.by_lane(lanes, mask, |b, lane, taken| {
        let is_packed = matches!(op.name(), "vector.expandload" | "vector.compressstore");
        let (mut indices, last) = (access.indices.clone(), access.indices.len() - 1);
        indices[last] = b.addi(indices[last], if is_packed { taken } else { lane });
        let is_inside = op
            .name()
            .starts_with("vector.transfer_")
            .then(|| b.compare("slt", indices[last], b.dim(access.base, b.index(last as u64))));
        (indices, is_inside)
    });
}
