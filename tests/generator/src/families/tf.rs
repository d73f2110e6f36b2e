//! A few `tf` ops. One of them is enough to send a module down the way of the kernels.

use super::{
    elementwise::{apply, map},
    operands::{of_type, some},
};
use crate::{
    machine::Value,
    number::Elem,
    types::Form,
    writer::{Room, Step, Writer},
};

pub const STEPS: &[(Room, Step)] = &[(Room::Anything, arithmetic)];

const OPS: &[(&str, &str, &str)] =
    &[("AddV2", "addi", "addf"), ("Sub", "subi", "subf"), ("Mul", "muli", "mulf")];

fn arithmetic(w: &mut Writer) -> Option<Vec<Value>> {
    let a = some(w, Form::Tensor, 0..=3)?;
    let ty = w.ty(a);
    let (elem, (name, on_integers, on_floats)) = (ty.elem, w.choose(OPS));
    (elem.crosses_api() && !matches!(elem, Elem::Int(1) | Elem::Index)).then_some(())?;
    let (b, op) = (of_type(w, &ty), if elem.is_float() { on_floats } else { on_integers });
    let text = format!("\"tf.{name}\"({a}, {b}) : ({ty}, {ty}) -> {ty}");
    Some(vec![map(w, &ty, text, [a, b], move |[a, b]| apply(op, elem, a, b))])
}
