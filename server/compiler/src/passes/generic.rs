//! Recognizes the `linalg.generic` ops that the kernel passes work on.

use crate::{
    emit::elementwise_attributes,
    ir::{Op, TypeExt, Value, ValueExt, ValueLike},
};
use melior::ir::attribute::DenseI32ArrayAttribute;

/// A `linalg.generic` in which every operand is read or written at the loops' own indices.
pub struct Elementwise {
    pub op: Op,
    pub inputs: Vec<Value>,
    pub outputs: Vec<Value>,
    pub rank: usize,
}

impl Elementwise {
    pub fn of(op: Op) -> Option<Self> {
        if op.name() != "linalg.generic" {
            return None;
        }
        let mut inputs = op.operands();
        let rank = inputs.last()?.r#type().shape()?.len();
        let expected = elementwise_attributes(rank, inputs.len());
        let plain = expected.into_iter().all(|(name, value)| op.attribute(name) == Some(value))
            && inputs.iter().all(|operand| operand.r#type().shape().is_some());
        let segments =
            DenseI32ArrayAttribute::try_from(op.attribute("operandSegmentSizes")?).ok()?;
        let outputs = inputs.split_off(segments.element(0).ok()? as usize);
        (plain && !outputs.is_empty()).then_some(Self { op, inputs, outputs, rank })
    }

    /// Whether the body uses what an output held before.
    pub fn reads_outputs(&self) -> bool {
        let arguments = self.op.body().arguments();
        arguments[self.inputs.len()..].iter().any(|argument| !argument.users().is_empty())
    }
}
