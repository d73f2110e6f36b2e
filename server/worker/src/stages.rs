//! How far down a step is, by its dialects. That serves for a tool's steps and a log's too.

use lowerdeck_api::{Stage, Step, StepKind};
use lowerdeck_text::{has, matches};

const ON_TENSORS: &str = "tensor tf tfg tosa stablehlo mhlo chlo vhlo torch onnx";

/// `before` is the stage of the step before. A trace never climbs back.
pub fn stage_of(step: &Step, before: Option<Stage>) -> Option<Stage> {
    let text = match (&step.text, step.kind) {
        (Some(text), StepKind::Mlir) => text,
        (None, StepKind::Mlir) => return before,
        _ => return None,
    };
    let any = |dialects| step.dialects.keys().any(|it| matches(dialects, it));
    // A constant's type is a tensor's at any stage.
    let own = if any(ON_TENSORS) || (!any("memref llvm") && has(text, "tensor<")) {
        Stage::Tensors
    } else if any("linalg") {
        Stage::Buffers
    } else if any("llvm") && !any("scf affine") {
        Stage::Llvm
    } else if any("scf affine cf") {
        Stage::Loops
    } else if any("memref") {
        Stage::Buffers
    } else {
        return before;
    };
    before.max(Some(own))
}
