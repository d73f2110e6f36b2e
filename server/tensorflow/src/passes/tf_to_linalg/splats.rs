//! A constant whose elements are all alike is one scalar to the loops that read it. The tensor
//! stays, for its shape.

use itertools::Itertools;
use lowerdeck_mlir::{Attribute, AttributeExt, Builder, Op, TypeExt, Value, signless};
use lowerdeck_passes::generic::Elementwise;

/// The one value of a splat, in the type that `arith` computes with.
pub fn literal(b: Builder, tensor: Value, value: Attribute) -> Option<Value> {
    let (of, element) = (signless(tensor.r#type().elem_type()?), value.as_splat()?);
    Some(match (element.as_array(), element.as_integer()) {
        (Some(parts), _) => {
            let parts = parts.into_iter().map(|part| b.constant(part)).collect_vec();
            b.op("complex.create", &parts, &[of]).value()
        }
        (_, Some(number)) => b.number(number, of),
        _ => b.constant(element),
    })
}

pub fn fuse(constant: Op) {
    let (b, tensor) = (Builder::before(constant), constant.result());
    if let Some(scalar) = constant.attribute("value").and_then(|value| literal(b, tensor, value)) {
        replace_elements(tensor, b.relabel(scalar, tensor.r#type().element()));
    }
}

fn replace_elements(tensor: Value, scalar: Value) {
    for user in tensor.users().into_iter().unique() {
        match user.name() {
            "tensor.cast" | "tensor.reshape" if user.operand(0) == tensor => {
                replace_elements(user.result(), scalar);
            }
            "tensor.extract" => user.replace(&[scalar]),
            _ => {
                let inputs = Elementwise::of(user).map_or(Vec::new(), |generic| generic.inputs);
                for at in inputs.iter().positions(|&input| input == tensor) {
                    user.body().arguments()[at].replace_uses(scalar);
                }
            }
        }
    }
}
