//! What is done to the bits of numbers.

use crate::conversions::parts;
use itertools::Itertools;
use lowerdeck_mlir::{Builder, Type, TypeExt, TypeLike, Value, integer_type, ty};
use lowerdeck_tensors::{Count, each, element, rank, read, sizes, tabulate};

fn width(of: Type) -> u32 {
    of.complex_part().map_or(of.bits().unwrap_or(64), |part| 2 * width(part))
}

pub fn bits_of(b: Builder, x: Value) -> Value {
    let (of, bits) = (x.r#type(), integer_type(width(x.r#type())));
    match () {
        () if of.is_complex() => joined(b, &parts(b, x), bits),
        () if of.is_float() => b.convert("arith.bitcast", x, bits),
        () => x,
    }
}

/// The first piece is the lowest.
fn joined(b: Builder, pieces: &[Value], bits: Type) -> Value {
    pieces.iter().zip(0..).fold(b.number(0, bits), |whole, (&piece, at)| {
        let (wide, by) =
            (b.convert("arith.extui", bits_of(b, piece), bits), at * width(piece.r#type()));
        b.or(whole, b.apply("arith.shli", &[wide, b.number(by, bits)]))
    })
}

/// The number of a type that has the bits from `by` up.
fn from_bits(b: Builder, bits: Value, by: Value, to: Type) -> Value {
    let (shifted, narrow) = (b.apply("arith.shrui", &[bits, by]), integer_type(width(to)));
    let bits =
        if narrow == bits.r#type() { shifted } else { b.convert("arith.trunci", shifted, narrow) };
    match to.complex_part() {
        Some(part) => {
            let parts = [0, width(part)].map(|by| from_bits(b, bits, b.number(by, narrow), part));
            b.op("complex.create", &parts, &[to]).value()
        }
        None if to.is_float() => b.convert("arith.bitcast", bits, to),
        None => bits,
    }
}

pub fn reinterpret(b: Builder, bits: Value, to: Type) -> Value {
    from_bits(b, bits, b.number(0, bits.r#type()), to)
}

/// A wider type takes the last axis, and a narrower one adds such an axis.
pub fn bitcast(b: Builder, tensor: Value, to: Type) -> Value {
    let (own, [from_width, to_width]) = (sizes(b, tensor), [element(tensor), to].map(width));
    if from_width == to_width {
        return each(b, &[tensor], to, |b, x| reinterpret(b, bits_of(b, x[0]), to));
    }
    if from_width < to_width {
        return tabulate(b, &own[..own.len() - 1], to, |b, at| {
            let piece = |place: u32| read(b, tensor, &[at, &[i64::from(place).into()]].concat());
            let pieces = (0..to_width / from_width).map(piece).collect_vec();
            reinterpret(b, joined(b, &pieces, integer_type(to_width)), to)
        });
    }
    let pieces = Count::from(i64::from(from_width / to_width));
    tabulate(b, &[&own[..], &[pieces]].concat(), to, |b, at| {
        let bits = bits_of(b, read(b, tensor, &at[..rank(tensor)]));
        let place = b.index_cast(at[rank(tensor)].value(b), bits.r#type());
        from_bits(b, bits, b.muli(place, b.number(to_width, bits.r#type())), to)
    })
}

/// A signed integer that orders floats from -NaN to +NaN, with -0 below +0.
pub fn total_order(b: Builder, x: Value) -> Value {
    let bits = bits_of(b, x);
    let shift = |name, x, by: u32| b.apply(name, &[x, b.number(by, bits.r#type())]);
    let flips = shift("arith.shrui", shift("arith.shrsi", bits, width(x.r#type()) - 1), 1);
    b.apply("arith.xori", &[bits, flips])
}

/// Rounds to a float of fewer bits, which has no denormals, and keeps the type.
pub fn reduce_precision(b: Builder, x: Value, exponent: u32, mantissa: u32) -> Option<Value> {
    let digits = [("f16", 10), ("bf16", 7), ("f32", 23), ("f64", 52)];
    let (_, own) = digits.into_iter().find(|(name, _)| ty(name) == x.r#type())?;
    let (mut bits, own_exponent) = (bits_of(b, x), width(x.r#type()) - 1 - own);
    let of = bits.r#type();
    let number = |it: i128| b.number(it, of);
    if let Some(dropped @ 1..) = own.checked_sub(mantissa) {
        // To the nearest, and at a tie to the even one.
        let last = b.and(b.apply("arith.shrui", &[bits, number(dropped.into())]), number(1));
        let raised = b.addi(b.addi(bits, number((1 << (dropped - 1)) - 1)), last);
        bits = b.and(raised, number(-1 << dropped));
    }
    if exponent < own_exponent {
        let [bias, reach] = [own_exponent, exponent].map(|it| (1i128 << (it - 1)) - 1);
        let (infinite, sign) =
            ((2 * bias + 1) << own, b.and(bits, number(1 << (own + own_exponent))));
        let field = b.and(bits, number(infinite));
        let is_large = b.compare("ugt", field, number((bias + reach) << own));
        let is_small = b.compare("ule", field, number((bias - reach) << own));
        bits = b.select(is_large, b.or(sign, number(infinite)), b.select(is_small, sign, bits));
    }
    Some(b.select(b.compare("uno", x, x), x, reinterpret(b, bits, x.r#type())))
}

/// A count past the width shifts every bit out.
pub fn shift(b: Builder, name: &str, x: Value, count: Value) -> Value {
    let most = b.number(width(x.r#type()) - 1, x.r#type());
    let shifted = b.apply(name, &[x, b.apply("arith.minui", &[count, most])]);
    match name {
        "arith.shrsi" => shifted,
        _ => b.select(b.compare("ugt", count, most), b.number(0, x.r#type()), shifted),
    }
}
