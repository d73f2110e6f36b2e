//! The passes that put loops on a GPU.

pub mod add_streams;
pub mod copy_buffers;
pub mod keep_buffers;
pub mod lower_vectors;
pub mod map_foralls;
pub mod map_tiles;
pub mod order_loops;
pub mod parallelize;
pub mod pass_globals;
pub mod return_errors;
pub mod schedule;
pub mod share_buffers;
pub mod split_reductions;
pub mod tile;
pub mod vectorize;

pub(crate) mod launch;
mod placement;
mod view;

pub use placement::{is_on_device, kernel_named_by};

use lowerdeck_mlir::{Op, Type, TypeLike};

/// What `auto` must know of an op on its way to a GPU, as a mark for the census.
pub fn mark(op: Op) -> Option<&'static str> {
    let is_launch = |op: Op| op.name() == "gpu.launch";
    let is_unlowered = |of: Type| of.is_index() || of.is_mem_ref();
    let (mark, applies) = match (op.dialect(), op.name()) {
        ("linalg", _) => ("<serial-linalg>", order_loops::is_out_of_order(op)),
        (_, "scf.parallel") if placement::is_mapped(op) => ("<mapped-loop>", true),
        (_, "scf.parallel") => ("<parallel-reduction>", !op.results().is_empty()),
        (_, "scf.forall") => ("<mapped-forall>", map_foralls::applies(op)),
        (_, "cf.assert") => ("<check-in-launch>", op.ancestors().any(is_launch)),
        (_, "gpu.launch") if pass_globals::uses_variables(op) => ("<variable-in-launch>", true),
        ("memref", _) => ("<shared-allocation>", share_buffers::applies(op)),
        ("vector", _) => ("<device-vector-op>", lower_vectors::applies(op)),
        (_, "gpu.module") => ("<untargeted-gpu-module>", op.attribute("targets").is_none()),
        ("gpu", _) if is_on_device(op) => ("<device-op>", true),
        ("gpu", _) if add_streams::applies(op) => ("<blocking-gpu-op>", true),
        // A launch stays, with other operands.
        (_, "gpu.launch_func") => {
            ("<host-gpu-op>", op.operands().iter().any(|operand| is_unlowered(operand.r#type())))
        }
        ("gpu", name) => ("<host-gpu-op>", name != "gpu.binary"),
        _ => return None,
    };
    applies.then_some(mark)
}
