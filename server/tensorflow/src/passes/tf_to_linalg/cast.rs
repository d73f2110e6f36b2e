//! `tf.Cast`, between any two element types.

use super::scalar::{Scalar, working, working_type};
use lowerdeck_api::{
    ElemType,
    TypeClass::{Bool, Complex, Float, Signed, Unsigned},
};
use lowerdeck_mlir::{Builder, Value, ty};
use std::cmp::Ordering;

pub fn cast(s: Scalar<'_>, x: Value) -> Value {
    let (b, from, to) = (s.b, s.elem, s.result);
    let part = |value| cast_real(b, value, from.real(), to.real());
    match (from.class(), to.class()) {
        (Complex, Complex) => {
            let [re, im] = s.parts(x).map(part);
            s.complex(re, im)
        }
        (Complex, Bool) => {
            let [re, im] = s.parts(x).map(part);
            b.or(re, im)
        }
        (Complex, _) => part(s.parts(x)[0]),
        (_, Complex) => s.complex(part(x), b.number(0, working_type(to.real()))),
        _ => part(x),
    }
}

/// Takes and gives working types.
fn cast_real(b: Builder, x: Value, from: ElemType, to: ElemType) -> Value {
    let target = working_type(to);
    let by_sign = |signed, unsigned| if from.class() == Signed { signed } else { unsigned };
    match (from.class(), to.class()) {
        _ if x.r#type() == target => x,
        (Float, Bool) => b.compare_with("une", x, 0),
        (_, Bool) => b.compare_with("ne", x, 0),
        (Float, Float) if to == ElemType::F64 => b.convert("arith.extf", x, target),
        (Float, Float) if working(to) == to => b.convert("arith.truncf", x, target),
        (Float, Float) => narrow_to_odd(b, x),
        (Float, _) => saturate(b, x, to),
        // f32 would round these once before bf16 does. Whatever it rounds is too large for f16.
        (_, Float) if to == ElemType::Bf16 && from.bytes() > 2 => {
            let x = if from.bytes() == 8 { fit_double(b, x, from) } else { x };
            narrow_to_odd(b, b.convert(by_sign("arith.sitofp", "arith.uitofp"), x, ty("f64")))
        }
        (_, Float) => b.convert(by_sign("arith.sitofp", "arith.uitofp"), x, target),
        _ => match from.bytes().cmp(&to.bytes()) {
            Ordering::Greater => b.convert("arith.trunci", x, target),
            _ => b.convert(by_sign("arith.extsi", "arith.extui"), x, target),
        },
    }
}

/// f64 to f32, toward zero, with the last bit set if anything was lost. Rounding that to 16 bits
/// gives what rounding the f64 would; rounding to nearest twice does not.
fn narrow_to_odd(b: Builder, x: Value) -> Value {
    let (f32, i32) = (ty("f32"), ty("i32"));
    let nearest = b.convert("arith.truncf", x, f32);
    let [back, exact] = [b.convert("arith.extf", nearest, x.r#type()), x]
        .map(|value| b.apply("math.absf", &[value]));
    let [too_far, lost] =
        ["ogt", "one"].map(|test| b.convert("arith.extui", b.compare(test, back, exact), i32));
    let bits = b.or(b.subi(b.convert("arith.bitcast", nearest, i32), too_far), lost);
    b.convert("arith.bitcast", bits, f32)
}

/// Folds the low bits of a 64-bit integer that f64 cannot hold into one, in the same way.
fn fit_double(b: Builder, x: Value, from: ElemType) -> Value {
    let number = |value: i64| b.number(value, x.r#type());
    let magnitude = if from.class() == Signed { b.apply("math.absi", &[x]) } else { x };
    let low = number(0x7ff);
    let odd = b.and(b.or(x, b.addi(b.and(x, low), low)), number(!0x7ff));
    b.select(b.compare("uge", magnitude, number(1 << 53)), odd, x)
}

/// `arith` leaves a float that is out of range undefined.
fn saturate(b: Builder, x: Value, to: ElemType) -> Value {
    let (low, high) = to.int_range().expect("an integer type");
    let (float, int) = (x.r#type(), working_type(to));
    let name = if to.class() == Unsigned { "arith.fptoui" } else { "arith.fptosi" };
    let exceptions = [
        (b.compare("oge", x, b.number(high + 1, float)), high),
        (b.compare("ole", x, b.number(low, float)), low),
        (b.compare("uno", x, x), 0),
    ];
    let replace = |value, (applies, limit)| b.select(applies, b.number(limit, int), value);
    exceptions.into_iter().fold(b.convert(name, x, int), replace)
}
