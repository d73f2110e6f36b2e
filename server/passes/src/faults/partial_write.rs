//! `one-shot-bufferize` does not copy a tensor that a `vector.transfer_write` overwrites whole. To
//! tell, it compares their first sizes, and looks at neither the ranks, the map nor the mask.

use super::{
    fault::{BUFFERIZERS, Fault, rewrite},
    hidden_sizes::hide_sizes,
    reductions::sizes,
};
use lowerdeck_mlir::{AttributeExt, Op, Pass, TypeExt};

pub const FAULT: Fault = Fault {
    mark: "<partial-write>",
    spoils,
    culprits: BUFFERIZERS,
    way: "avoid-partial-write",
    pass: Some(Pass {
        name: "avoid-partial-write",
        summary: "Hide the sizes of a tensor that a vector only seems to overwrite",
        options: &[],
        run: |module, _| rewrite(module, spoils, hide_sizes),
    }),
};

fn spoils(op: Op) -> bool {
    if op.name() != "vector.transfer_write" || op.results().is_empty() {
        return false;
    }
    let [_, _, indices, mask] = &op.operand_segments()[..] else { return false };
    let shape = op.result().r#type().shape().unwrap_or_default();
    let seems_whole = !shape.contains(&None)
        && indices.iter().all(|index| index.constant_integer() == Some(0))
        && sizes(op.result()).into_iter().zip(sizes(op.operand(0))).all(|(room, n)| room <= n);
    let map = op.attribute("permutation_map").and_then(AttributeExt::as_affine_map);
    let is_whole = mask.is_empty() && map.is_some_and(|map| map.is_identity());
    let is_masked = op.parent().is_some_and(|holder| holder.name() == "vector.mask");
    seems_whole && !is_whole && !is_masked && !shape.is_empty()
}
