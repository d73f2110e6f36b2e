//! No pass of upstream's takes `math.isinf` or `math.isnormal` to the LLVM dialect on a CPU.

use super::fault::{Fault, rewrite};
use lowerdeck_mlir::{Builder, Op, Pass, TypeExt, TypeLike, float_attr};

pub const FAULT: Fault = Fault {
    mark: "<unlowered-classes>",
    spoils,
    culprits: "convert-math-to-* convert-gpu-to-nvvm sparsifier",
    way: "avoid-unlowered-classes",
    pass: Some(Pass {
        name: "avoid-unlowered-classes",
        summary: "Tell infinite and normal numbers by comparing their magnitudes",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

/// The least normal number of the operand's type.
fn least_normal(op: Op) -> Option<f64> {
    let of = op.operand(0).r#type().element();
    match of.bits()? {
        16 if of.is_f16() => Some(2f64.powi(-14)),
        16 | 32 => Some(f32::MIN_POSITIVE.into()),
        64 => Some(f64::MIN_POSITIVE),
        _ => None,
    }
}

fn spoils(op: Op) -> bool {
    matches!(op.name(), "math.isinf" | "math.isnormal")
        && !op.result().r#type().is_tensor()
        && least_normal(op).is_some()
}

fn avoid(op: Op) {
    let Some(least) = least_normal(op) else { return };
    let (b, of) = (Builder::before(op), op.operand(0).r#type());
    let size = b.apply("math.absf", &[op.operand(0)]);
    let is = |predicate: &str, number: f64| {
        b.compare(predicate, size, b.splat(float_attr(number, of.element()), of))
    };
    op.replace(&[match op.name() {
        "math.isinf" => is("oeq", f64::INFINITY),
        _ => b.and(is("oge", least), is("olt", f64::INFINITY)),
    }]);
}
