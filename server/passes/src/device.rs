//! Which code is a GPU's.

use lowerdeck_mlir::Op;

pub fn is_on_device(op: Op) -> bool {
    op.ancestors().any(|outer| matches!(outer.name(), "gpu.launch" | "gpu.module"))
}
