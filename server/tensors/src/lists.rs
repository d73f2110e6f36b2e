//! Short lists of integers, which frameworks compute shapes with. They are followed element by
//! element, so that a shape which passes through them is still known at the other end.

use crate::sizes::{dynamic, element, has_no_elements, rank, tensor_type};
use itertools::Itertools;
use lowerdeck_mlir::{AttributeExt, Builder, Type, TypeExt, Value, dense_attr, integer_attr, ty};
use lowerdeck_passes::counts::Count;

/// No tensor has a higher rank than this, in any framework.
const LONGEST: u64 = 256;

/// The elements of a short tensor of `i32` or `i64`, if each is a constant or a size.
pub fn listed(tensor: Value) -> Option<Vec<Count>> {
    let count = tensor.r#type().shape()?.into_iter().try_fold(1u64, |n, it| n.checked_mul(it?))?;
    let is_list = count <= LONGEST && [ty("i32"), ty("i64")].contains(&element(tensor));
    let op = tensor.producer().filter(|_| is_list)?;
    let number = |it: Option<i128>| Some(Count::from(it? as i64));
    let item = |it: Value| {
        let cast = it.producer().filter(|op| op.name() == "arith.index_cast");
        cast.map(|op| dynamic(op.operand(0))).or_else(|| number(it.constant_integer()))
    };
    match op.name() {
        _ if count == 0 => Some(Vec::new()),
        "tensor.from_elements" => op.operands().into_iter().map(item).collect(),
        "arith.constant" => {
            op.attribute("value")?.as_elements()?.iter().map(|it| number(it.as_integer())).collect()
        }
        _ => None,
    }
}

/// The elements of a tensor of signed integers or indices, of rank 0, or of rank 1 and known length.
pub fn numbers(b: Builder, tensor: Value) -> Option<Vec<Count>> {
    let read = |at: &[Value]| match b.load(tensor, at) {
        index if index.r#type() == ty("index") => dynamic(index),
        integer => dynamic(b.as_index(integer)),
    };
    listed(tensor).or_else(|| match tensor.r#type().shape()?[..] {
        [] => Some(vec![read(&[])]),
        [Some(length @ ..=LONGEST)] => Some((0..length).map(|at| read(&[b.index(at)])).collect()),
        _ => None,
    })
}

/// A tensor of these sizes, which are known, with these elements.
pub fn list(b: Builder, items: &[Count], sizes: &[Count], element: Type) -> Value {
    let of = tensor_type(sizes, element);
    let known: Option<Vec<_>> =
        items.iter().map(|it| Some(integer_attr(it.known()?, element))).collect();
    if let Some(known) = known {
        return b.constant(dense_attr(of, &known));
    }
    let item = |it: &Count| match it.known() {
        Some(number) => b.number(number, element),
        None => b.index_cast(it.value(b), element),
    };
    b.op("tensor.from_elements", &items.iter().map(item).collect_vec(), &[of]).value()
}

/// The scalar that a tensor has everywhere, if that is plain to see.
pub fn uniform(b: Builder, tensor: Value) -> Option<Value> {
    let op = tensor.producer()?;
    match op.name() {
        "linalg.fill" => Some(op.operand(0)),
        "tensor.from_elements" => op.operands().into_iter().all_equal_value().ok(),
        "arith.constant" if element(tensor).bits().is_some() && !element(tensor).is_unsigned() => {
            Some(b.constant(op.attribute("value")?.as_splat()?))
        }
        _ => None,
    }
}

/// The element of a tensor that has one.
pub fn only(b: Builder, tensor: Value) -> Value {
    uniform(b, tensor).unwrap_or_else(|| b.load(tensor, &vec![b.index(0); rank(tensor)]))
}

/// The reverse of [`only`], of rank 0.
pub fn boxed(b: Builder, scalar: Value) -> Value {
    b.convert("tensor.from_elements", scalar, scalar.r#type().tensor_of(&[]))
}

pub fn zero(b: Builder, of: Type) -> Value {
    match of.complex_part() {
        Some(part) => b.op("complex.create", &[b.number(0, part); 2], &[of]).value(),
        None if of.is_unsigned() => {
            b.relabel(b.number(0, lowerdeck_mlir::integer_type(of.bits().unwrap_or(64))), of)
        }
        None => b.number(0, of),
    }
}

/// Whether [`list`] can make a tensor of these sizes.
pub(crate) fn can_list(sizes: &[Count]) -> bool {
    sizes.iter().all(|it| it.known().is_some()) && !has_no_elements(sizes)
}
