//! Recognizes the `linalg.generic` ops that the kernel passes work on.

use lowerdeck_mlir::{AffineMap, Loop, Op, Structured, TypeLike, Value};

/// A `linalg.generic` in which every operand is read or written at the loops' own indices.
pub struct Elementwise {
    pub op: Op,
    pub inputs: Vec<Value>,
    pub outputs: Vec<Value>,
    pub rank: usize,
}

impl Elementwise {
    pub fn of(op: Op) -> Option<Self> {
        let structured = (op.name() == "linalg.generic").then(|| Structured::of(op))??;
        let Structured { inputs, outputs, maps, loops } = structured;
        let is_shaped =
            |operand: &Value| operand.r#type().is_tensor() || operand.r#type().is_mem_ref();
        let plain = maps.iter().all(AffineMap::is_identity)
            && !loops.contains(&Loop::Reduction)
            && inputs.iter().chain(&outputs).all(is_shaped);
        (plain && !outputs.is_empty()).then_some(Self { op, inputs, outputs, rank: loops.len() })
    }

    /// Whether the body uses what an output held before.
    pub fn reads_outputs(&self) -> bool {
        let arguments = self.op.body().arguments();
        arguments[self.inputs.len()..].iter().any(|argument| !argument.users().is_empty())
    }
}
