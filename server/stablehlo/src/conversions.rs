//! A number as another type.

use lowerdeck_mlir::{Builder, Type, TypeExt, TypeLike, Value, float_attr, ty};
use lowerdeck_tensors::{sum_type, zero};
use std::cmp::Ordering;

pub fn parts(b: Builder, z: Value) -> [Value; 2] {
    match z.r#type().complex_part() {
        Some(part) => ["complex.re", "complex.im"].map(|name| b.convert(name, z, part)),
        None => [z, zero(b, z.r#type())],
    }
}

/// Each flag says whether an integer on that side is unsigned.
pub fn convert(b: Builder, x: Value, to: Type, [from_unsigned, to_unsigned]: [bool; 2]) -> Value {
    let from = x.r#type();
    let by_sign = |names: [&'static str; 2]| names[usize::from(from_unsigned || from == ty("i1"))];
    if let Some(part) = to.complex_part().filter(|_| from != to) {
        let parts = parts(b, x).map(|it| convert(b, it, part, [from_unsigned, false]));
        return b.op("complex.create", &parts, &[to]).value();
    }
    match (from.is_float(), to.is_float(), from.bits().cmp(&to.bits())) {
        _ if from == to => x,
        _ if from.is_complex() => convert(b, parts(b, x)[0], to, [false, to_unsigned]),
        (true, ..) if to == ty("i1") => b.compare_with("une", widened(b, x), 0),
        _ if to == ty("i1") => b.compare_with("ne", x, 0),
        (true, true, Ordering::Less) if to.bits() >= Some(32) => b.convert("arith.extf", x, to),
        (true, true, _) => b.convert("arith.truncf", widened(b, x), to),
        (true, false, _) => saturate(b, widened(b, x), to, to_unsigned),
        (false, true, _) => b.convert(by_sign(["arith.sitofp", "arith.uitofp"]), x, to),
        (false, false, Ordering::Less) => b.convert(by_sign(["arith.extsi", "arith.extui"]), x, to),
        (false, false, _) => b.convert("arith.trunci", x, to),
    }
}

/// A narrow float as an `f32`.
pub fn widened(b: Builder, x: Value) -> Value {
    convert(b, x, sum_type(x.r#type()), [false; 2])
}

/// Toward zero. What does not fit becomes the nearest that does, and a NaN zero.
fn saturate(b: Builder, x: Value, to: Type, is_unsigned: bool) -> Value {
    let bits = to.bits().unwrap_or(64) - u32::from(!is_unsigned);
    let (least, past): (i128, i128) = (if is_unsigned { 0 } else { -(1 << bits) }, 1 << bits);
    let float = |it: i128| b.constant(float_attr(it as f64, x.r#type()));
    let (is_low, is_high) = (b.compare("ole", x, float(least)), b.compare("oge", x, float(past)));
    let fits = b.and(b.compare("ogt", x, float(least)), b.compare("olt", x, float(past)));
    let name = if is_unsigned { "arith.fptoui" } else { "arith.fptosi" };
    let whole = b.convert(name, b.select(fits, x, float(0)), to);
    b.select(is_low, b.number(least, to), b.select(is_high, b.number(past - 1, to), whole))
}
