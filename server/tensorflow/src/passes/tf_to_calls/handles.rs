//! Gives every value that holds strings or variants the type of their handles.

use crate::types::needs_handles;
use itertools::Itertools;
use lowerdeck_mlir::{Op, Type, TypeExt, function_type, ty, type_attr};

fn with_handles(of: Type) -> Type {
    if needs_handles(of) { of.with_element(ty("i64")) } else { of }
}

pub fn retype(op: Op) {
    let arguments = op.blocks().into_iter().flat_map(|block| block.arguments());
    for value in arguments.chain(op.results()) {
        value.set_type(with_handles(value.r#type()));
    }
    if let Some(signature) = op.signature() {
        let [inputs, results] = <[_; 2]>::from(signature)
            .map(|types| types.into_iter().map(with_handles).collect_vec());
        op.set_attribute("function_type", type_attr(function_type(&inputs, &results)));
    }
    // The op stays, and what it states must be right.
    if op.name() == "tf.RaggedGather" {
        op.remove_attribute("Tvalues");
    }
}
