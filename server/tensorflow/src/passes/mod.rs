//! The passes that take `tfg`, `tf` and a template's `mhlo` ops to upstream's dialects.

mod flat;
mod hlo_drop_ranks;
mod hlo_to_tf;
mod tf_broadcast;
mod tf_specialize;
mod tf_to_calls;
mod tf_to_linalg;
mod tf_to_loops;
mod tfg_function;
mod tfg_inline_calls;
mod tfg_lift_graph;
mod tfg_order;
mod tfg_to_linalg;
mod tfg_to_tf;

pub use hlo_drop_ranks::is_specialized;
pub use hlo_to_tf::counterpart;
pub use tf_specialize::shapes_option;
pub(crate) use tfg_to_tf::lowers_node;

use crate::types::needs_handles;
use lowerdeck_mlir::{Op, Pass, Type};

/// In the order in which they run.
pub const ALL: &[&Pass] = &[
    &tfg_lift_graph::PASS,
    &tfg_inline_calls::PASS,
    &tfg_to_linalg::PASS,
    &tfg_to_tf::PASS,
    &hlo_drop_ranks::PASS,
    &hlo_to_tf::PASS,
    &tf_specialize::PASS,
    &tf_broadcast::PASS,
    &tf_to_linalg::PASS,
    &tf_to_calls::PASS,
    &tf_to_loops::PASS,
];

/// Which of them an op is for, as the planner's rules name that. `types` are those that it takes
/// and gives.
pub fn marks(op: Op, types: &[Type]) -> impl Iterator<Item = &'static str> + use<> {
    let in_callee =
        op.dialect() == "tf" && op.ancestors().all(|outer| outer.attribute("tf_entry").is_none());
    [
        ("<tfg-layer>", tfg_to_linalg::is_layer(op)),
        ("<tf-in-callee>", in_callee),
        ("<tf-elementwise>", tf_to_linalg::becomes_linalg(op)),
        ("<tf-loops>", tf_to_loops::becomes_loops(op)),
        ("<tf-type>", types.iter().any(|&of| needs_handles(of))),
    ]
    .into_iter()
    .filter_map(|(mark, applies)| applies.then_some(mark))
}
