//! `tosa-to-linalg` starts a maximum from the lowest finite number, and pads a pool with it, so that
//! it wins over minus infinity. A minimum has the same fault.

use super::{
    apart,
    fault::{Fault, spoiled},
};
use lowerdeck_mlir::{AttributeExt, Op, Pass, TypeExt, TypeLike, float_attr};
use lowerdeck_text::matches;

pub const FAULT: Fault = Fault {
    mark: "<finite-start>",
    spoils,
    culprits: "tosa-to-linalg*",
    way: "avoid-finite-start",
    pass: Some(Pass {
        name: "avoid-finite-start",
        summary: "Lower TOSA's maxima and minima so that they start from an infinity",
        options: &[],
        run: |module, _| {
            let passes = ["tosa-to-linalg-named", "tosa-to-linalg"];
            apart::lower(&spoiled(module, spoils), Some("func.func"), &passes, make_infinite)
        },
    }),
};

fn spoils(op: Op) -> bool {
    let element = || op.operand(0).r#type().element();
    // The smaller floats may have no infinity.
    matches("tosa.reduce_max tosa.reduce_min tosa.argmax tosa.max_pool2d", op.name())
        && element().is_float()
        && element().bits() >= Some(16)
}

/// These ops need no other constant of floats, but for a NaN, which stays one.
fn make_infinite(op: Op) {
    if let Some(start) = op.attribute("value").and_then(AttributeExt::as_float) {
        op.set_attribute("value", float_attr(start * f64::INFINITY, op.result().r#type()));
    }
}
