//! Arithmetic on scalars, vectors and tensors alike.

use crate::{
    array::Array,
    machine::Value,
    number::{BOOL, Elem, I64, Number},
    types::Type,
    writer::Writer,
};

/// An integer, read both ways.
#[derive(Clone, Copy)]
pub struct Int {
    pub s: i128,
    pub u: i128,
    pub elem: Elem,
}

impl Int {
    pub fn new(elem: Elem, number: Number) -> Option<Self> {
        Some(Self { s: number.signed(elem)?, u: number.unsigned()?, elem })
    }

    /// Itself, if it may be divided by `b` as a signed number.
    fn over(self, b: Self) -> Option<i128> {
        (b.s != 0 && (self.s, b.s) != (self.elem.range().0, -1)).then_some(self.s)
    }
}

fn floor_div(a: i128, b: i128) -> i128 {
    (a * b.signum()).div_euclid(b.abs())
}

/// IEEE 754's `maximum`, where -0 is below +0.
fn maximum(a: f64, b: f64) -> f64 {
    if a.is_nan() || (!b.is_nan() && a.total_cmp(&b).is_gt()) { a } else { b }
}

/// `maxnumf` and `minnumf` may give either of two zeros.
fn unless_opposite_zeros(a: f64, b: f64, result: f64) -> Option<f64> {
    (a != b || a.to_bits() == b.to_bits()).then_some(result)
}

type Binary<T, R> = fn(T, T) -> Option<R>;

/// The name in `arith`, the name in `index`, and the result before it wraps.
pub const INTEGER_OPS: &[(&str, &str, Binary<Int, i128>)] = &[
    ("addi", "add", |a, b| Some(a.s + b.s)),
    ("subi", "sub", |a, b| Some(a.s - b.s)),
    ("muli", "mul", |a, b| Some(a.s * b.s)),
    ("andi", "and", |a, b| Some(a.u & b.u)),
    ("ori", "or", |a, b| Some(a.u | b.u)),
    ("xori", "xor", |a, b| Some(a.u ^ b.u)),
    ("maxsi", "maxs", |a, b| Some(a.s.max(b.s))),
    ("minsi", "mins", |a, b| Some(a.s.min(b.s))),
    ("maxui", "maxu", |a, b| Some(a.u.max(b.u))),
    ("minui", "minu", |a, b| Some(a.u.min(b.u))),
    ("divui", "divu", |a, b| a.u.checked_div(b.u)),
    ("remui", "remu", |a, b| a.u.checked_rem(b.u)),
    ("ceildivui", "ceildivu", |a, b| (a.u + b.u - 1).checked_div(b.u)),
    ("divsi", "divs", |a, b| Some(a.over(b)? / b.s)),
    ("remsi", "rems", |a, b| Some(a.over(b)? % b.s)),
    ("ceildivsi", "ceildivs", |a, b| Some(-floor_div(-a.over(b)?, b.s))),
    ("floordivsi", "floordivs", |a, b| Some(floor_div(a.over(b)?, b.s))),
    ("shli", "shl", |a, b| Some(a.u << b.u)),
    ("shrui", "shru", |a, b| Some(a.u >> b.u)),
    ("shrsi", "shrs", |a, b| Some(a.s >> b.u)),
];

/// An f64 has over twice the digits of the narrower types, so rounding twice does no harm here.
pub const FLOAT_OPS: &[(&str, Binary<f64, f64>)] = &[
    ("addf", |a, b| Some(a + b)),
    ("subf", |a, b| Some(a - b)),
    ("mulf", |a, b| Some(a * b)),
    ("divf", |a, b| Some(a / b)),
    ("remf", |a, b| Some(a % b)),
    ("maximumf", |a, b| Some(maximum(a, b))),
    ("minimumf", |a, b| Some(-maximum(-a, -b))),
    ("maxnumf", |a, b| unless_opposite_zeros(a, b, a.max(b))),
    ("minnumf", |a, b| unless_opposite_zeros(a, b, a.min(b))),
];

pub const INTEGER_PREDICATES: &[&str] =
    &["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];

pub const FLOAT_PREDICATES: &[&str] = &[
    "oeq", "one", "olt", "ole", "ogt", "oge", "ord", "ueq", "une", "ult", "ule", "ugt", "uge",
    "uno",
];

/// What the op of this name in `arith` gives.
pub fn apply(name: &str, elem: Elem, a: Number, b: Number) -> Option<Number> {
    if a.is_poison() || b.is_poison() {
        return Some(Number::Poison);
    }
    if let Some((_, op)) = FLOAT_OPS.iter().find(|op| op.0 == name) {
        return Some(elem.round(op(a.float()?, b.float()?)?));
    }
    let (.., op) = INTEGER_OPS.iter().find(|op| op.0 == name).expect("the op is in a table");
    let (a, b) = (Int::new(elem, a)?, Int::new(elem, b)?);
    if name.starts_with("sh") && b.u >= elem.bits().into() {
        return Some(Number::Poison);
    }
    Some(elem.whole(op(a, b)?))
}

pub fn holds(predicate: &str, elem: Elem, a: Number, b: Number) -> Option<Number> {
    let order = match predicate {
        _ if elem.is_float() => a.float()?.partial_cmp(&b.float()?),
        _ if predicate.starts_with('s') => a.signed(elem)?.partial_cmp(&b.signed(elem)?),
        _ => a.unsigned()?.partial_cmp(&b.unsigned()?),
    };
    let holds = order.map(|order| match &predicate[predicate.len() - 2..] {
        "eq" => order.is_eq(),
        "ne" => order.is_ne(),
        "lt" => order.is_lt(),
        "le" => order.is_le(),
        "gt" => order.is_gt(),
        "ge" => order.is_ge(),
        _ => predicate == "ord",
    });
    Some(holds.unwrap_or(predicate.starts_with('u')).into())
}

/// An op that applies `item` at each index. Poison in gives poison out.
pub fn map<const N: usize>(
    w: &mut Writer,
    ty: &Type,
    text: String,
    operands: [Value; N],
    item: impl Fn([Number; N]) -> Option<Number> + 'static,
) -> Value {
    w.op(ty, text, move |m| {
        Array::build(&m[operands[0]].shape, |index| {
            let numbers = operands.map(|operand| m[operand].at(index).unwrap_or(Number::Poison));
            if numbers.iter().any(|it| it.is_poison()) {
                Some(Number::Poison)
            } else {
                item(numbers)
            }
        })
    })
}

pub fn binary(w: &mut Writer, name: &'static str, a: Value, b: Value) -> Value {
    let ty = w.ty(a);
    let text = match INTEGER_OPS.iter().find(|op| op.0 == name) {
        Some((_, name, _)) if ty == Type::scalar(Elem::Index) && w.rng.bool() => {
            format!("index.{name} {a}, {b}")
        }
        _ => format!("arith.{name} {a}, {b} : {ty}"),
    };
    let elem = ty.elem;
    map(w, &ty, text, [a, b], move |[a, b]| apply(name, elem, a, b))
}

/// With a small whole number for the second operand.
pub fn binary_with(w: &mut Writer, name: &'static str, a: Value, n: i128) -> Value {
    let b = like(w, a, n);
    binary(w, name, a, b)
}

/// A constant of the same type.
pub fn like(w: &mut Writer, model: Value, n: i128) -> Value {
    let ty = w.ty(model);
    w.splat(&ty, ty.elem.whole(n))
}

pub fn compare(w: &mut Writer, predicate: &'static str, a: Value, b: Value) -> Value {
    let ty = w.ty(a);
    let elem = ty.elem;
    let text = match elem {
        Elem::Index if ty == Type::scalar(elem) && w.rng.bool() => {
            format!("index.cmp {predicate}({a}, {b})")
        }
        _ if elem.is_float() => format!("arith.cmpf {predicate}, {a}, {b} : {ty}"),
        _ => format!("arith.cmpi {predicate}, {a}, {b} : {ty}"),
    };
    map(w, &ty.of(BOOL), text, [a, b], move |[a, b]| holds(predicate, elem, a, b))
}

/// The condition is a scalar, or has the operands' shape.
pub fn select(w: &mut Writer, condition: Value, a: Value, b: Value) -> Value {
    let (mask, ty) = (w.ty(condition), w.ty(a));
    let is_whole = mask == Type::scalar(BOOL);
    let types = if is_whole { ty.to_string() } else { format!("{mask}, {ty}") };
    w.op(&ty, format!("arith.select {condition}, {a}, {b} : {types}"), move |m| {
        let chosen = |truth: Number| Some(&m[if truth.truth()? { a } else { b }]);
        if is_whole {
            return chosen(m[condition].first()).cloned();
        }
        Array::build(&m[a].shape, |index| chosen(m[condition].at(index)?)?.at(index))
    })
}

/// What the casts of `arith` give.
pub fn converted(from: Elem, to: Elem, is_signed: bool, number: Number) -> Option<Number> {
    Some(match number {
        Number::Poison => number,
        Number::Int(_) if is_signed => to.whole(number.signed(from)?),
        Number::Int(bits) => to.whole(bits.into()),
        Number::Float(x) if to.is_float() => to.round(x),
        Number::Float(x) => {
            let (low, high) = if is_signed { to.range() } else { (0, (1 << to.bits()) - 1) };
            let fits = !x.is_nan() && (low..=high).contains(&(x as i128));
            if fits { to.whole(x as i128) } else { Number::Poison }
        }
    })
}

/// Casts by as many ops as that takes. A float that an integer cannot hold becomes 0.
pub fn convert(w: &mut Writer, x: Value, to: Elem, is_signed: bool) -> Value {
    let ty = w.ty(x);
    let from = ty.elem;
    let by_sign = |signed, unsigned| if is_signed { signed } else { unsigned };
    let through = |w: &mut Writer, middle| {
        let x = convert(w, x, middle, is_signed);
        convert(w, x, to, is_signed)
    };
    let has_index = from == Elem::Index || to == Elem::Index;
    let name = match (from.is_float(), to.is_float()) {
        _ if from == to => return x,
        (false, false) if has_index && ty == Type::scalar(from) && w.rng.bool() => {
            by_sign("index.casts", "index.castu")
        }
        (false, false) if has_index => by_sign("arith.index_cast", "arith.index_castui"),
        _ if has_index => return through(w, I64),
        (false, false) if from.bits() < to.bits() => by_sign("arith.extsi", "arith.extui"),
        (false, false) => "arith.trunci",
        (false, true) => by_sign("arith.sitofp", "arith.uitofp"),
        (true, false) => by_sign("arith.fptosi", "arith.fptoui"),
        (true, true) if from.bits() == to.bits() => return through(w, Elem::F32),
        (true, true) if from.bits() < to.bits() => "arith.extf",
        (true, true) => "arith.truncf",
    };
    let text = format!("{name} {x} : {ty} to {}", ty.of(to));
    let result = map(w, &ty.of(to), text, [x], move |[x]| converted(from, to, is_signed, x));
    if !from.is_float() || to.is_float() {
        return result;
    }
    let limit = 1 << (to.bits() - u32::from(is_signed));
    let (low, high) = (like(w, x, if is_signed { -limit } else { -1 }), like(w, x, limit));
    let (above, below) = (compare(w, "ogt", x, low), compare(w, "olt", x, high));
    let (fits, zero) = (binary(w, "andi", above, below), like(w, result, 0));
    select(w, fits, result, zero)
}
