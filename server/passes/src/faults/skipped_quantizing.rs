//! A `quant.dcast` of a `quant.qcast` folds to the number that went in, neither rounded nor clamped.
//! And `lower-quant-ops` converts to an integer before it clamps, so a large number becomes poison.

use super::{
    apart,
    fault::{Fault, spoiled},
};
use itertools::Itertools;
use lowerdeck_mlir::{Builder, Op, Pass, TypeExt, Value, float_attr, ty};

pub const FAULT: Fault = Fault {
    mark: "<skipped-quantizing>",
    spoils,
    culprits: "*",
    way: "avoid-skipped-quantizing",
    pass: Some(Pass {
        name: "avoid-skipped-quantizing",
        summary: "Spell out quant.qcast, so that it is neither folded away nor overflows",
        options: &[],
        run: |module, _| {
            apart::lower(
                &spoiled(module, spoils),
                Some("func.func"),
                &["lower-quant-ops"],
                saturate,
            )
        },
    }),
};

fn spoils(op: Op) -> bool {
    op.name() == "quant.qcast"
}

/// Clamps a conversion's operand to what its result can hold.
fn saturate(op: Op) {
    let is_signed = match op.name() {
        "arith.fptosi" => true,
        "arith.fptoui" => false,
        _ => return,
    };
    let (b, mut number) = (Builder::before(op), op.operand(0));
    let bits = op.result().r#type().bits().unwrap_or_default();
    // Storage has at most 32 bits. Every float holds the bounds of 8, and an f64 those of any.
    if bits > 8 && number.r#type().bits() < Some(64) {
        number = b.convert("arith.extf", number, number.r#type().with_element(ty("f64")));
    }
    let count = f64::from(bits).exp2();
    let least = if is_signed { -count / 2.0 } else { 0.0 };
    number = b.apply("arith.maxnumf", &[number, like(b, least, number)]);
    op.set_operand(0, b.apply("arith.minnumf", &[number, like(b, least + count - 1.0, number)]));
}

/// A constant of the type and the sizes of a scalar or a ranked tensor.
fn like(b: Builder, number: f64, model: Value) -> Value {
    let scalar = b.constant(float_attr(number, model.r#type().element()));
    let Some(shape) = model.r#type().shape() else { return scalar };
    let sizes = shape.iter().positions(Option::is_none).map(|at| b.dim(model, b.index(at as u64)));
    let operands = [scalar].into_iter().chain(sizes).collect_vec();
    b.op("tensor.splat", &operands, &[model.r#type()]).value()
}
