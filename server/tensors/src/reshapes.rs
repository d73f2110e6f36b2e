//! The same elements in another shape.

use crate::{
    lists::{can_list, list, listed, only, uniform},
    maps::fill,
    sizes::{element, empty, has_no_elements, require_equal, sizes, tensor_type, unknown},
};
use itertools::Itertools;
use lowerdeck_mlir::{Attribute, Builder, TypeExt, Value, array_attr, i64_attr, integers_attr};
use lowerdeck_passes::counts::{Count, Counting};

/// The caller has seen that the two shapes have as many elements.
pub fn reshape(b: Builder, tensor: Value, to: &[Count]) -> Value {
    let (from, of) = (sizes(b, tensor), element(tensor));
    if from == to {
        return tensor;
    }
    if has_no_elements(to) {
        return empty(b, to, of);
    }
    if let Some(items) = listed(tensor).filter(|_| can_list(to)) {
        return list(b, &items, to, of);
    }
    if let Some(scalar) = uniform(b, tensor) {
        return fill(b, scalar, to);
    }
    if from.is_empty() || to.is_empty() {
        return fill(b, only(b, tensor), to);
    }
    let runs = common_runs(&from, to);
    let shape = tensor.r#type().shape().unwrap_or_default();
    let collapsed =
        |&[start, end]: &[usize; 2]| shape[start..end].iter().copied().product::<Option<u64>>();
    let mut middle = runs.iter().map(|it| collapsed(&it[0])).collect_vec();
    let mut flat = tensor;
    if runs.len() < from.len() {
        let collapse = b.op("tensor.collapse_shape", &[tensor], &[of.tensor_of(&middle)]);
        flat = collapse.attr("reassociation", groups(runs.iter().map(|it| it[0]))).value();
    }
    if runs.len() == to.len() {
        return b.cast_tensor(flat, tensor_type(to, of));
    }
    let product = |[start, end]: [usize; 2]| {
        to[start..end].iter().map(|it| Some(it.known()? as u64)).product()
    };
    middle = runs.iter().map(|it| product(it[1])).collect();
    let flat = b.cast_tensor(flat, of.tensor_of(&middle));
    b.op("tensor.expand_shape", &[&[flat][..], &unknown(b, to)].concat(), &[tensor_type(to, of)])
        .attr("reassociation", groups(runs.iter().map(|it| it[1])))
        .attr("static_output_shape", integers_attr(&to.iter().map(|it| it.known()).collect_vec()))
        .value()
}

/// Cuts both shapes into as many runs of axes as are seen to have the same product.
fn common_runs(from: &[Count], to: &[Count]) -> Vec<[[usize; 2]; 2]> {
    let (mut runs, mut start) = (Vec::new(), [0, 0]);
    loop {
        let ends = (start[0] + 1..from.len()).cartesian_product(start[1] + 1..to.len());
        let mut ends = ends.filter(|&(i, j)| {
            let [x, y] = cancel(&from[start[0]..i], &to[start[1]..j]);
            x == y
        });
        let Some((i, j)) = ends.next() else {
            runs.push([[start[0], from.len()], [start[1], to.len()]]);
            return runs;
        };
        runs.push([[start[0], i], [start[1], j]]);
        start = [i, j];
    }
}

fn groups(runs: impl Iterator<Item = [usize; 2]>) -> Attribute {
    let group = |[start, end]: [usize; 2]| (start..end).map(|at| i64_attr(at as i64)).collect_vec();
    array_attr(&runs.map(|run| array_attr(&group(run))).collect_vec())
}

/// For each of two products, that of its known factors, and the unknown ones that the other lacks.
fn cancel(x: &[Count], y: &[Count]) -> [(i64, Vec<Count>); 2] {
    let known = |all: &[Count]| all.iter().filter_map(|it| it.known()).fold(1, i64::saturating_mul);
    let unknown =
        |all: &[Count]| all.iter().copied().filter(|it| it.known().is_none()).collect_vec();
    let (mut left, mut right) = (unknown(x), unknown(y));
    left.retain(|it| {
        right.iter().position(|other| other == it).map(|at| right.remove(at)).is_none()
    });
    [(known(x), left), (known(y), right)]
}

/// The sizes of a reshape, one of which may be -1 for whatever is left.
pub fn complete(
    b: Builder,
    from: &[Count],
    to: &[Count],
    message: &str,
) -> Result<Vec<Count>, String> {
    let given = to.iter().copied().filter(|it| !it.is(-1)).collect_vec();
    if given.iter().any(|it| it.known().is_some_and(i64::is_negative)) || to.len() > given.len() + 1
    {
        return Err(format!("{message}: one size may be -1, and no other below zero."));
    }
    let [(have, more), (taken, less)] = cancel(from, &given);
    for size in &less {
        b.assert(b.compare_with("sge", size.value(b), 0), message);
    }
    let whole = |known: i64, rest: &[Count]| b.product(rest.iter().copied().chain([known.into()]));
    if to.len() == given.len() {
        return require_equal(b, whole(have, &more), whole(taken, &less), message).map(|()| given);
    }
    let left = match have.checked_rem(taken) {
        Some(0) if less.is_empty() => whole(have / taken, &more),
        _ => {
            let (all, taken) = (whole(have, &more), whole(taken, &less));
            let left = b.quotient(all, b.most(taken, 1.into()));
            require_equal(b, all, b.times(left, taken), message).map(|()| left)?
        }
    };
    Ok(to.iter().map(|&it| if it.is(-1) { left } else { it }).collect())
}
