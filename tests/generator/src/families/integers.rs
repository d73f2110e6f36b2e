//! `arith`, `index` and `math` on integers, and the casts between all types.

use super::{
    elementwise::{
        INTEGER_OPS, INTEGER_PREDICATES, Int, binary, binary_with, compare, convert, like, map,
        select,
    },
    operands::{elements, of_type},
};
use crate::{
    array::Array,
    machine::Value,
    number::{BOOL, Elem, Number},
    writer::{Room, Step, Writer},
};

pub const STEPS: &[(Room, Step)] = &[
    (Room::Scalars, arithmetic),
    (Room::Scalars, arithmetic),
    (Room::Scalars, arithmetic),
    (Room::Scalars, cast),
    (Room::Scalars, choice),
    (Room::Scalars, count_bits),
    (Room::Scalars, extended),
    (Room::Scalars, power),
];

fn pair(w: &mut Writer) -> Option<(Value, Value, Elem)> {
    let a = elements(w, false)?;
    let ty = w.ty(a);
    Some((a, of_type(w, &ty), ty.elem))
}

fn arithmetic(w: &mut Writer) -> Option<Vec<Value>> {
    let (a, mut b, elem) = pair(w)?;
    let name = w.choose(INTEGER_OPS).0;
    if name.starts_with("sh") && w.rng.bool() {
        // The shift may be poison, but then it is not the one selected.
        let (shifted, width) = (binary(w, name, a, b), like(w, b, elem.bits().into()));
        let fits = compare(w, "ult", b, width);
        return Some(vec![select(w, fits, shifted, a)]);
    }
    if name.starts_with("sh") {
        b = binary_with(w, "remui", b, elem.bits().into());
    } else if name.contains("div") || name.contains("rem") {
        let (zero, one) = (like(w, b, 0), like(w, b, 1));
        let is_zero = compare(w, "eq", b, zero);
        b = select(w, is_zero, one, b);
    }
    Some(vec![binary(w, name, a, b)])
}

fn cast(w: &mut Writer) -> Option<Vec<Value>> {
    let (of_floats, is_signed) = (w.rng.bool(), w.rng.bool());
    let (x, to) = (elements(w, of_floats)?, w.elem());
    (w.ty(x).elem != to).then(|| vec![convert(w, x, to, is_signed)])
}

fn choice(w: &mut Writer) -> Option<Vec<Value>> {
    let (a, b, _) = pair(w)?;
    let predicate = w.choose(INTEGER_PREDICATES);
    let holds = compare(w, predicate, a, b);
    let ty = w.ty(a).of(w.elem());
    let (x, y) = (of_type(w, &ty), of_type(w, &ty));
    Some(vec![if w.one_in(3) { holds } else { select(w, holds, x, y) }])
}

type Unary = fn(Int) -> i128;

const COUNTS: &[(&str, Unary)] = &[
    ("absi", |x| x.s.abs()),
    ("ctpop", |x| x.u.count_ones().into()),
    ("ctlz", |x| (x.u.leading_zeros() + x.elem.bits() - 128).into()),
    ("cttz", |x| x.u.trailing_zeros().min(x.elem.bits()).into()),
];

fn count_bits(w: &mut Writer) -> Option<Vec<Value>> {
    let (x, (name, op)) = (elements(w, false)?, w.choose(COUNTS));
    let ty = w.ty(x);
    let (elem, text) = (ty.elem, format!("math.{name} {x} : {ty}"));
    Some(vec![map(w, &ty, text, [x], move |[x]| Some(elem.whole(op(Int::new(elem, x)?))))])
}

/// The ops that give the whole of a sum or a product, in two halves.
fn extended(w: &mut Writer) -> Option<Vec<Value>> {
    let (a, b, elem) = pair(w)?;
    let (ty, name) = (w.ty(a), w.choose(&["addui", "mului", "mulsi"]));
    let high = if name == "addui" { ty.of(BOOL) } else { ty.clone() };
    let types = if name == "addui" { format!("{ty}, {high}") } else { ty.to_string() };
    let (text, high_elem) = (format!("arith.{name}_extended {a}, {b} : {types}"), high.elem);
    Some(w.op_with_blocks(&[ty, high], text, Vec::new(), move |m, _| {
        let half = |to: Elem, shift: u32| {
            Array::build(&m[a].shape, |index| {
                let (a, b) = (Int::new(elem, m[a].at(index)?)?, Int::new(elem, m[b].at(index)?)?);
                let whole = match name {
                    "addui" => a.u + b.u,
                    "mului" => a.u.wrapping_mul(b.u),
                    _ => a.s * b.s,
                };
                Some(to.whole(whole >> shift))
            })
        };
        Some(vec![half(elem, 0)?, half(high_elem, elem.bits())?])
    }))
}

fn power(w: &mut Writer) -> Option<Vec<Value>> {
    let (a, b, elem) = pair(w).filter(|(.., elem)| matches!(elem, Elem::Int(4..)))?;
    let (ty, b) = (w.ty(a), binary_with(w, "andi", b, 7));
    let item = move |[a, b]: [Number; 2]| {
        Some(elem.whole(a.unsigned()?.wrapping_pow(b.unsigned()? as u32)))
    };
    Some(vec![map(w, &ty, format!("math.ipowi {a}, {b} : {ty}"), [a, b], item)])
}
