//! The sizes of tensors.

use itertools::Itertools;
use lowerdeck_mlir::{AttributeExt, Builder, Op, Structured, Type, TypeExt, Value};
use lowerdeck_passes::counts::{self, Count, Counting};

pub fn rank(tensor: Value) -> usize {
    tensor.r#type().shape().map_or(0, |shape| shape.len())
}

pub fn element(tensor: Value) -> Type {
    tensor.r#type().element()
}

/// A size that is known only when the program runs.
pub fn dynamic(size: Value) -> Count {
    Count::of(size, 1)
}

pub fn sizes(b: Builder, tensor: Value) -> Vec<Count> {
    (0..rank(tensor)).map(|axis| size(b, tensor, axis)).collect()
}

pub fn size(b: Builder, tensor: Value, axis: usize) -> Count {
    let shape = tensor.r#type().shape().unwrap_or_default();
    if let Some(size) = shape[axis] {
        return (size as i64).into();
    }
    let place = shape[..axis].iter().filter(|size| size.is_none()).count();
    let Some(op) = tensor.producer() else { return of_argument(b, tensor, axis) };
    let same = match op.name() {
        "tensor.empty" => return dynamic(op.operand(place)),
        "tensor.expand_shape" => return dynamic(op.operand(1 + place)),
        "tensor.extract_slice" if rank(op.operand(0)) == shape.len() => {
            return dynamic(op.operand_segments()[2][place]);
        }
        "tensor.collapse_shape" => {
            let groups = op.attribute("reassociation").and_then(AttributeExt::as_array);
            let axes = groups.and_then(|it| it[axis].as_array()).into_iter().flatten();
            let axes = axes.filter_map(AttributeExt::as_integer);
            return b.product(axes.map(|at| size(b, op.operand(0), at as usize)));
        }
        "tensor.insert_slice" => Some(op.operand(1)),
        "tensor.cast" => Some(op.operand(0)).filter(|&from| rank(from) == shape.len()),
        _ => Structured::of(op).and_then(|it| {
            Some(it.outputs[op.results().iter().position(|&result| result == tensor)?])
        }),
    };
    same.map_or_else(|| dynamic(b.dim(tensor, b.index(axis as u64))), |it| size(b, it, axis))
}

/// A function reads each of its arguments' sizes once, at its start.
fn of_argument(b: Builder, tensor: Value, axis: usize) -> Count {
    let function = tensor.argument_of().filter(|it| it.name() == "func.func");
    let entry = function.map(Op::body).filter(|it| it.arguments().contains(&tensor));
    let ops = entry.map(|it| it.ops()).unwrap_or_default();
    let head = ops.iter().take_while(|op| matches!(op.name(), "arith.constant" | "tensor.dim"));
    let known = head.filter(|op| op.name() == "tensor.dim").find(|op| {
        op.operand(0) == tensor && op.operand(1).constant_integer() == Some(axis as i128)
    });
    let b = ops.first().map_or(b, |&first| Builder::before(first).located(b.location));
    dynamic(known.map_or_else(|| b.dim(tensor, b.index(axis as u64)), |op| op.result()))
}

pub fn tensor_type(sizes: &[Count], element: Type) -> Type {
    element.tensor_of(&sizes.iter().map(|it| Some(it.known()? as u64)).collect_vec())
}

/// Those that a type would leave out.
pub(crate) fn unknown(b: Builder, counts: &[Count]) -> Vec<Value> {
    counts.iter().filter(|it| it.known().is_none()).map(|it| it.value(b)).collect()
}

pub fn values(b: Builder, counts: &[Count]) -> Vec<Value> {
    counts.iter().map(|it| it.value(b)).collect()
}

pub fn empty(b: Builder, sizes: &[Count], element: Type) -> Value {
    b.op("tensor.empty", &unknown(b, sizes), &[tensor_type(sizes, element)]).value()
}

pub fn has_no_elements(sizes: &[Count]) -> bool {
    sizes.iter().any(|size| size.is(0))
}

/// Fails now if the two are known to differ, and else the run fails if they do.
pub fn require_equal(b: Builder, x: Count, y: Count, message: &str) -> Result<(), String> {
    match (x.known(), y.known()) {
        _ if x == y => {}
        (Some(x), Some(y)) => return Err(format!("{message}: {x} is not {y}.")),
        _ => b.assert(b.compare("eq", x.value(b), y.value(b)), message),
    }
    Ok(())
}

/// One turn of a nest of loops: from its indices and the values that it is given, those it hands on.
pub type Turn<'a> = dyn Fn(Builder, &[Count], &[Value]) -> Vec<Value> + 'a;

/// Loops over every index within `sizes`, in order.
pub fn nest(b: Builder, sizes: &[Count], carried: &[Value], turn: &Turn<'_>) -> Vec<Value> {
    let Some((&outer, inner)) = sizes.split_first() else { return turn(b, &[], carried) };
    counts::carry(b, [0.into(), outer, 1.into()], carried, &mut |b, at, carried| {
        nest(b, inner, carried, &|b, rest, carried| turn(b, &[&[at], rest].concat(), carried))
    })
}

pub fn read(b: Builder, tensor: Value, at: &[Count]) -> Value {
    b.load(tensor, &values(b, at))
}

/// The tensor with one element changed.
pub fn write(b: Builder, scalar: Value, tensor: Value, at: &[Count]) -> Value {
    let operands = [&[scalar, tensor][..], &values(b, at)].concat();
    b.op("tensor.insert", &operands, &[tensor.r#type()]).value()
}

/// The list with one item changed.
pub fn with<T: Clone>(list: &[T], place: usize, item: T) -> Vec<T> {
    let mut list = list.to_vec();
    list[place] = item;
    list
}
