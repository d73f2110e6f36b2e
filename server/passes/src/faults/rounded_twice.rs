//! LLVM computes a bf16 as an f32 and rounds that. For an `fma` or a wide integer the f32 is itself
//! rounded, and may land on a tie. A first rounding to an odd last bit never does.

use super::fault::{Fault, rewrite};
use lowerdeck_mlir::{Builder, Op, Pass, TypeExt, TypeLike, Value, ty};

pub const FAULT: Fault = Fault {
    mark: "<rounded-twice>",
    spoils,
    culprits: "convert-math-to-* convert-arith-to-llvm convert-vector-to-llvm convert-gpu-to-nvvm \
               gpu-lower-vectors sparsifier",
    way: "avoid-rounded-twice",
    pass: Some(Pass {
        name: "avoid-rounded-twice",
        summary: "Round an fma or a wide integer to bf16 once, by way of an odd last bit",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

fn spoils(op: Op) -> bool {
    let is_inexact = match op.name() {
        "math.fma" => true,
        "arith.sitofp" | "arith.uitofp" => {
            op.operand(0).r#type().bits() > Some(f32::MANTISSA_DIGITS)
        }
        _ => false,
    };
    is_inexact && op.result().r#type().element().is_bf16() && !op.result().r#type().is_tensor()
}

fn avoid(op: Op) {
    let (b, of) = (Builder::before(op), op.result().r#type());
    let odd = match op.name() {
        "math.fma" => fused(b, &op.operands()),
        name => b.convert(name, odd_integer(b, op), of.with_element(ty("f32"))),
    };
    op.replace(&[b.convert("arith.truncf", odd, of)]);
}

/// The operand, with the bits that an f32 cannot hold folded into the last that it can.
fn odd_integer(b: Builder, op: Op) -> Value {
    let (x, of) = (op.operand(0), op.operand(0).r#type());
    let size = if op.name() == "arith.sitofp" { b.apply("math.absi", &[x]) } else { x };
    let spare = b.number(of.bits().unwrap_or_default() - f32::MANTISSA_DIGITS, of);
    let lost = b.subi(spare, b.apply("arith.minui", &[b.apply("math.ctlz", &[size]), spare]));
    let low = b.subi(b.apply("arith.shli", &[b.number(1, of), lost]), b.number(1, of));
    b.and(b.or(x, b.addi(b.and(x, low), low)), b.not(low))
}

/// In f64, where the product is exact and Knuth's two-sum gives what the sum loses.
fn fused(b: Builder, operands: &[Value]) -> Value {
    let [wide, int] = ["f64", "i64"].map(|name| operands[0].r#type().with_element(ty(name)));
    let [x, y, z] = [0, 1, 2].map(|place| b.convert("arith.extf", operands[place], wide));
    let minus = |x, y| b.apply("arith.subf", &[x, y]);
    let product = b.apply("arith.mulf", &[x, y]);
    let sum = b.add(product, z);
    let share = minus(sum, product);
    let lost = b.add(minus(product, minus(sum, share)), minus(z, share));
    // Positive if the sum is too near to zero. It is NaN if the sum is not finite.
    let short = b.apply("arith.mulf", &[lost, sum]);
    let [too_far, inexact] =
        ["olt", "one"].map(|test| b.convert("arith.extui", b.compare_with(test, short, 0), int));
    let bits = b.or(b.subi(b.convert("arith.bitcast", sum, int), too_far), inexact);
    b.convert("arith.bitcast", bits, wide)
}
