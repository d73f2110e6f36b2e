//! The element types of tf ops.

use crate::kernels;
use lowerdeck_api::{Diagnostic, ElemType, Kind};
use lowerdeck_mlir::{Op, Type, TypeExt, TypeLike};
use lowerdeck_text::words;

/// Whether a tensor holds strings or variants.
pub fn needs_handles(of: Type) -> bool {
    of.is_tensor() && of.element().dialect_name() == "tf_type"
}

/// As [`TypeExt::elem_type`], but for strings and variants too.
pub fn dtype_of(of: Type) -> Option<ElemType> {
    if !needs_handles(of) {
        return of.elem_type();
    }
    // A variant may name its subtypes.
    of.element().to_string().split('<').next()?.parse().ok()
}

/// Says more than the verifier would of a tf op on a type that it lacks.
pub fn missing_kernel(op: Op) -> Option<Diagnostic> {
    let kernel = (op.dialect() == "tf").then(|| kernels::of_op(op.name()))??;
    let operand = op.operands().first()?.r#type();
    let supported = kernels::elem_types(kernel);
    if operand.elem_type().is_some_and(|elem| supported.contains(&elem)) {
        return None;
    }
    let given = operand.elem_type().map_or(operand.element().to_string(), |elem| elem.to_string());
    let (name, supported) = (op.name(), words::list(supported, "and"));
    let message = format!("`{name}` has no kernel for `{given}`. It supports {supported}.");
    Some(Diagnostic::error(Kind::NoKernel, message).of_op(name))
}
