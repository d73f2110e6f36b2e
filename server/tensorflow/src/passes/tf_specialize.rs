//! Gives the entry's tensors fixed shapes, so that later passes can fold the shape logic away.

use itertools::Itertools;
use lowerdeck_api::{Container, ElemType, Input, ValueType};
use lowerdeck_mlir::{
    Builder, Failure, Op, Options, Pass, TypeExt, TypeLike, default_entry, function_type,
    type_attr, types_of,
};

pub const PASS: Pass = Pass {
    name: "tf-specialize",
    summary: "Fix the shapes of the entry's arguments",
    options: &[("shapes", "", "The shape of each of the entry's inputs")],
    run,
};

/// The value of the `shapes` option: `[2x3],[],[4]`.
pub fn shapes_option(shapes: &[Vec<u64>]) -> String {
    shapes.iter().map(|shape| format!("[{}]", shape.iter().join("x"))).join(",")
}

fn run(module: Op, options: &Options) -> Result<(), Failure> {
    let shapes = options.text("shapes").split(',').map(Input::parse_shape);
    let shapes: Vec<_> = shapes.try_collect().map_err(|cause| Failure::at(module, cause))?;
    let entry = default_entry(module).and_then(|entry| Some((entry, entry.signature()?.1)));
    let (entry, results) =
        entry.ok_or_else(|| Failure::at(module, "There is no entry function."))?;
    let arguments = entry.body().arguments();
    if arguments.len() != shapes.len() {
        let message = format!("The entry takes {} inputs, not {}.", arguments.len(), shapes.len());
        return Err(Failure::at(entry, message));
    }
    // Another caller may give it other shapes.
    if module.walk().into_iter().any(|op| op.callee() == Some(entry)) {
        return Ok(());
    }
    let b = Builder::before(entry.body().ops()[0]);
    for (&argument, shape) in arguments.iter().zip(shapes) {
        let declared = argument.r#type();
        if !declared.is_tensor() || declared.has_encoding() {
            continue;
        }
        let dtype = declared.elem_type().unwrap_or(ElemType::F32);
        let value = ValueType { container: Container::Tensor, dtype, shape: declared.shape() };
        if !value.admits(&shape) || shape.iter().any(|&size| i64::try_from(size).is_err()) {
            return Err(Failure::at(
                entry,
                format!("The shape {shape:?} does not fit `{declared}`."),
            ));
        }
        let cast = b.op("tensor.cast", &[argument], &[declared]).build();
        argument.replace_uses(cast.result());
        cast.set_operand(0, argument);
        argument.set_type(declared.element().tensor_of(&shape.into_iter().map(Some).collect_vec()));
    }
    entry.set_attribute("function_type", type_attr(function_type(&types_of(&arguments), &results)));
    Ok(())
}
