//! Ops that make each element of their result on its own.

use crate::{
    lists::{boxed, only, uniform},
    sizes::{dynamic, element, empty, has_no_elements, rank, read, sizes},
};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Loop, Type, Value};
use lowerdeck_passes::{
    counts::{Count, Counting},
    linear::{Index, Operand, Space},
};

pub fn fill(b: Builder, scalar: Value, sizes: &[Count]) -> Value {
    if sizes.is_empty() {
        return boxed(b, scalar);
    }
    let output = empty(b, sizes, scalar.r#type());
    let (body, _) = b.yielding("linalg.yield", &[scalar.r#type(); 2], |_, given| vec![given[0]]);
    b.op("linalg.fill", &[scalar, output], &[output.r#type()])
        .segments(&[1, 1])
        .region(body)
        .value()
}

/// Axis `i` of the tensor is read at the index of the loop `axes[i]`.
pub fn along(value: Value, axes: impl IntoIterator<Item = usize>, loops: usize) -> Operand {
    Operand { value, indices: axes.into_iter().map(|at| Index::of_loop(at, loops)).collect() }
}

/// `body` gets an element of each input.
pub fn map(
    b: Builder,
    inputs: &[Operand],
    sizes: &[Count],
    of: Type,
    body: impl FnOnce(Builder, &[Value]) -> Value,
) -> Value {
    if has_no_elements(sizes) {
        return empty(b, sizes, of);
    }
    let is_scalar = |it: &Operand| sizes.is_empty() || it.indices.is_empty();
    let scalar =
        |it: &Operand| if is_scalar(it) { Some(only(b, it.value)) } else { uniform(b, it.value) };
    let scalars = inputs.iter().map(scalar).collect_vec();
    if sizes.is_empty() {
        return boxed(b, body(b, &scalars.into_iter().flatten().collect_vec()));
    }
    let inputs = izip!(inputs, &scalars).filter(|it| it.1.is_none()).map(|it| it.0.clone());
    let (outputs, loops) =
        (vec![Operand::whole(empty(b, sizes, of))], vec![Loop::Parallel; sizes.len()]);
    let generic = Space { inputs: inputs.collect(), outputs, loops }.build(b, |b, elements| {
        let mut elements = elements.iter().copied();
        vec![body(b, &scalars.iter().filter_map(|it| it.or_else(|| elements.next())).collect_vec())]
    });
    generic.result()
}

/// [`map`] of tensors of one shape, or of rank 0.
pub fn each(
    b: Builder,
    inputs: &[Value],
    of: Type,
    body: impl FnOnce(Builder, &[Value]) -> Value,
) -> Value {
    let most = inputs.iter().copied().map(rank).max().unwrap_or(0);
    let shapes =
        inputs.iter().filter(|&&it| rank(it) == most).map(|&it| sizes(b, it)).collect_vec();
    let best = |axis: usize| shapes.iter().map(|it| it[axis]).min_by_key(|it| it.known().is_none());
    let inputs = inputs.iter().map(|&it| along(it, 0..rank(it), most)).collect_vec();
    map(b, &inputs, &(0..most).filter_map(best).collect_vec(), of, body)
}

/// `body` gets the element's indices.
pub fn tabulate(
    b: Builder,
    sizes: &[Count],
    of: Type,
    body: impl FnOnce(Builder, &[Count]) -> Value,
) -> Value {
    map(b, &[], sizes, of, |b, _| {
        body(b, &(0..sizes.len()).map(|axis| dynamic(b.loop_index(axis))).collect_vec())
    })
}

/// How to read a tensor whose axes are those `axes` of a larger shape, where a size of one stretches.
pub fn stretched(b: Builder, tensor: Value, axes: &[usize], to: &[Count]) -> Operand {
    let own = sizes(b, tensor);
    let index = |(size, &axis): (&Count, &usize)| match size.known() {
        _ if *size == to[axis] => Some(Index::of_loop(axis, to.len())),
        Some(1) => Some(Index::zero(to.len())),
        Some(_) => Some(Index::of_loop(axis, to.len())),
        None => None,
    };
    if let Some(indices) = izip!(&own, axes).map(index).collect() {
        return Operand { value: tensor, indices };
    }
    // Only the run will tell whether it stretches.
    let steps = own.iter().map(|&size| b.least(b.minus(size, 1.into()), 1.into())).collect_vec();
    Operand::whole(tabulate(b, to, element(tensor), |b, at| {
        read(
            b,
            tensor,
            &izip!(axes, steps).map(|(&axis, step)| b.times(at[axis], step)).collect_vec(),
        )
    }))
}

pub fn broadcast(b: Builder, tensor: Value, axes: &[usize], to: &[Count]) -> Value {
    match if rank(tensor) == 0 { Some(only(b, tensor)) } else { uniform(b, tensor) } {
        Some(scalar) => fill(b, scalar, to),
        None => map(b, &[stretched(b, tensor, axes, to)], to, element(tensor), |_, x| x[0]),
    }
}

/// The shape that these broadcast to, by NumPy's rule. `message` says what is wrong if there is none.
pub fn common_sizes(
    b: Builder,
    shapes: &[Vec<Count>],
    message: &str,
) -> Result<Vec<Count>, String> {
    let join = |x: Count, y: Count| match (x.known(), y.known()) {
        _ if x == y || y.is(1) => Ok(x),
        (Some(1), _) => Ok(y),
        (Some(x), Some(y)) => Err(format!("{message}: one has {x} where another has {y}.")),
        _ => {
            let [first, second] = [x, y].map(|it| it.value(b));
            let [yields, other_yields] = [first, second].map(|it| b.compare_with("eq", it, 1));
            let can_yield =
                [(x, yields), (y, other_yields)].into_iter().filter(|it| it.0.known().is_none());
            b.assert(
                can_yield.fold(b.compare("eq", first, second), |any, it| b.or(any, it.1)),
                message,
            );
            let known = [x, y].into_iter().find(|it| it.known().is_some());
            Ok(known.unwrap_or_else(|| dynamic(b.select(yields, second, first))))
        }
    };
    let along_axis = |from_last: usize| {
        shapes
            .iter()
            .filter_map(|it| it.iter().rev().nth(from_last))
            .try_fold(1.into(), |x, &y| join(x, y))
    };
    (0..shapes.iter().map(Vec::len).max().unwrap_or(0)).rev().map(along_axis).collect()
}

/// Axis `i` of the result is axis `order[i]` of the tensor.
pub fn transpose(b: Builder, tensor: Value, order: &[usize]) -> Value {
    if order.is_sorted() {
        return tensor;
    }
    let (own, places) = (sizes(b, tensor), (0..order.len()).sorted_by_key(|&at| order[at]));
    let to = order.iter().map(|&axis| own[axis]).collect_vec();
    map(b, &[along(tensor, places, order.len())], &to, element(tensor), |_, x| x[0])
}

pub fn reverse(b: Builder, tensor: Value, axes: &[usize]) -> Value {
    let own = sizes(b, tensor);
    tabulate(b, &own, element(tensor), |b, at| {
        let from = at.iter().enumerate().map(|(axis, &at)| match axes.contains(&axis) {
            true => b.minus(b.minus(own[axis], 1.into()), at),
            false => at,
        });
        read(b, tensor, &from.collect_vec())
    })
}
