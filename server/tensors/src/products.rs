//! Sums of products.

use crate::{lists::zero, maps::each, reductions::fold};
use lowerdeck_mlir::{Builder, Type, TypeExt, TypeLike, Value, ty};
use lowerdeck_passes::{counts::Count, linear::Operand};

/// Gives an element of the left (0) or the right (1) factor another type.
pub type Widen<'a> = dyn Fn(Builder, usize, Value, Type) -> Value + 'a;

/// For factors that have the result's type.
pub fn widen_floats(b: Builder, _: usize, x: Value, to: Type) -> Value {
    if x.r#type() == to { x } else { b.convert("arith.extf", x, to) }
}

/// What sums of a type are kept in. Every framework sums narrow floats in `f32`.
pub fn sum_type(of: Type) -> Type {
    if of.is_float() && of.bits() < Some(32) { ty("f32") } else { of }
}

/// `total + x * y`, in any type of number.
fn add_product(b: Builder, total: Value, factors: [Value; 2]) -> Value {
    let [times, plus] = match total.r#type() {
        of if of.is_float() => ["arith.mulf", "arith.addf"],
        of if of.is_complex() => ["complex.mul", "complex.add"],
        of if of == ty("i1") => ["arith.andi", "arith.ori"],
        _ => ["arith.muli", "arith.addi"],
    };
    b.apply(plus, &[total, b.apply(times, &factors)])
}

/// `loops` has the sizes of the result, and then those of the loops that are summed over.
pub fn contract(
    b: Builder,
    factors: [Operand; 2],
    loops: [&[Count]; 2],
    of: Type,
    widen: &Widen<'_>,
) -> Value {
    let wide = sum_type(of);
    let sums = fold(b, factors.into(), &[zero(b, wide)], loops, &|b, total, x| {
        vec![add_product(b, total[0], [0, 1].map(|side| widen(b, side, x[side], wide)))]
    });
    if wide == of {
        sums[0]
    } else {
        each(b, &sums, of, |b, x| b.convert("arith.truncf", x[0], of))
    }
}
