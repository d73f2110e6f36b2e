//! `arith` and `math` on floats. No result shows the sign or the payload of a NaN.

use super::{
    elementwise::{FLOAT_OPS, FLOAT_PREDICATES, binary, compare, map, select},
    operands::{elements, of_type},
};
use crate::{
    machine::Value,
    number::{BOOL, Elem, Number},
    types::Type,
    writer::{Room, Step, Writer},
};

pub const STEPS: &[(Room, Step)] = &[
    (Room::Scalars, arithmetic),
    (Room::Scalars, arithmetic),
    (Room::Scalars, choice),
    (Room::Scalars, exact_function),
    (Room::Scalars, fused_or_signed),
    (Room::Scalars, classify),
    (Room::Scalars, bitcast),
    (Room::Anything, library_function),
];

type Function<R = f64> = fn(f64) -> R;

const EXACT: &[(&str, Function)] = &[
    ("arith.negf", |x| -x),
    ("math.absf", f64::abs),
    ("math.ceil", f64::ceil),
    ("math.floor", f64::floor),
    ("math.round", f64::round),
    ("math.roundeven", f64::round_ties_even),
    ("math.sqrt", f64::sqrt),
    ("math.trunc", f64::trunc),
];

const CLASSES: &[(&str, Function<bool>)] =
    &[("isnan", f64::is_nan), ("isinf", f64::is_infinite), ("isfinite", f64::is_finite)];

const LIBRARY: &[(&str, Function)] = &[
    ("acos", f64::acos),
    ("asin", f64::asin),
    ("atan", f64::atan),
    ("cos", f64::cos),
    ("cosh", f64::cosh),
    ("exp", f64::exp),
    ("exp2", f64::exp2),
    ("expm1", f64::exp_m1),
    ("log", f64::ln),
    ("log10", f64::log10),
    ("log1p", f64::ln_1p),
    ("log2", f64::log2),
    ("rsqrt", |x| 1.0 / x.sqrt()),
    ("sin", f64::sin),
    ("sinh", f64::sinh),
    ("tan", f64::tan),
    ("tanh", f64::tanh),
];

/// These are not rounded correctly. Two ulps is what libm keeps to, and what two roundings cost.
const LIBRARY_ULPS: u32 = 2;

fn operand(w: &mut Writer) -> Option<(Value, Type)> {
    elements(w, true).map(|x| (x, w.ty(x)))
}

fn arithmetic(w: &mut Writer) -> Option<Vec<Value>> {
    let (a, ty) = operand(w)?;
    let (b, name) = (of_type(w, &ty), w.choose(FLOAT_OPS).0);
    Some(vec![binary(w, name, a, b)])
}

fn choice(w: &mut Writer) -> Option<Vec<Value>> {
    let (a, ty) = operand(w)?;
    let (b, predicate) = (of_type(w, &ty), w.choose(FLOAT_PREDICATES));
    let holds = compare(w, predicate, a, b);
    Some(vec![if w.one_in(3) { holds } else { select(w, holds, a, b) }])
}

fn unary(w: &mut Writer, name: &str, function: Function) -> Option<Value> {
    let (x, ty) = operand(w)?;
    let (elem, text) = (ty.elem, format!("{name} {x} : {ty}"));
    Some(map(w, &ty, text, [x], move |[x]| Some(elem.round(function(x.float()?)))))
}

fn exact_function(w: &mut Writer) -> Option<Vec<Value>> {
    let (name, function) = w.choose(EXACT);
    Some(vec![unary(w, name, function)?])
}

/// Its result is only returned, since a small error could grow in any op that used it.
fn library_function(w: &mut Writer) -> Option<Vec<Value>> {
    let (name, function) = w.choose(LIBRARY);
    let result = unary(w, &format!("math.{name}"), function).filter(|_| w.depth == 0)?;
    w.output(result, LIBRARY_ULPS);
    Some(Vec::new())
}

/// `a * b + c`, rounded once.
pub fn fused(elem: Elem, [a, b, c]: [Number; 3]) -> Option<Number> {
    let (a, b, c) = (a.float()?, b.float()?, c.float()?);
    // For the narrower types the product is exact, so Knuth's two-sum gives what the sum lost.
    let (product, sum) = (a * b, a.mul_add(b, c));
    let share = sum - product;
    Some(elem.round_sum(sum, (product - (sum - share)) + (c - share)))
}

fn fused_or_signed(w: &mut Writer) -> Option<Vec<Value>> {
    let (a, ty) = operand(w)?;
    let (b, elem) = (of_type(w, &ty), ty.elem);
    Some(vec![if w.rng.bool() {
        let c = of_type(w, &ty);
        map(w, &ty, format!("math.fma {a}, {b}, {c} : {ty}"), [a, b, c], move |it| fused(elem, it))
    } else {
        map(w, &ty, format!("math.copysign {a}, {b} : {ty}"), [a, b], |[a, b]| {
            Some(Number::Float(a.float()?.copysign(b.float().filter(|b| !b.is_nan())?)))
        })
    }])
}

fn classify(w: &mut Writer) -> Option<Vec<Value>> {
    let ((x, ty), (name, test)) = (operand(w)?, w.choose(CLASSES));
    let text = format!("math.{name} {x} : {ty}");
    Some(vec![map(w, &ty.of(BOOL), text, [x], move |[x]| Some(test(x.float()?).into()))])
}

fn bitcast(w: &mut Writer) -> Option<Vec<Value>> {
    let (mut x, mut ty) = operand(w)?;
    let mut to = Elem::Int(ty.elem.bits());
    if w.rng.bool() {
        (ty, to) = (ty.of(to), ty.elem);
        x = of_type(w, &ty);
    }
    let (from, text) = (ty.elem, format!("arith.bitcast {x} : {ty} to {}", ty.of(to)));
    Some(vec![map(w, &ty.of(to), text, [x], move |[x]| {
        let result = to.decode(from.encode(x)?);
        (![x, result].iter().any(|it| it.float().is_some_and(f64::is_nan))).then_some(result)
    })])
}
