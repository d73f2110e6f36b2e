//! Keeps a pass from reasoning about an op's static sizes.

use lowerdeck_mlir::{Builder, Mapping, Op, Type, TypeExt, TypeLike};

fn dynamic(tensor: Type) -> Type {
    tensor.element().tensor_of(&vec![None; tensor.shape().map_or(0, |shape| shape.len())])
}

/// Has an op with one result work on tensors of dynamic sizes, between casts.
pub fn hide_sizes(op: Op) {
    let (b, of) = (Builder::before(op), op.result().r#type());
    for (place, operand) in op.operands().into_iter().enumerate() {
        if operand.r#type().is_tensor() {
            op.set_operand(place, b.cast_tensor(operand, dynamic(operand.r#type())));
        }
    }
    let result = b.copy(op, &mut Mapping::default()).result();
    result.set_type(dynamic(of));
    op.replace(&[b.cast_tensor(result, of)]);
}
