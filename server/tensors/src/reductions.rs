//! Ops that fold elements together.

use crate::{
    maps::{along, fill},
    sizes::{has_no_elements, nest, rank, read, sizes, with, write},
};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Loop, Value};
use lowerdeck_passes::{
    counts::{self, Count, Counting},
    linear::{Operand, Space},
};

/// From the totals so far and an element of each input, the next totals.
pub type Combine<'a> = dyn Fn(Builder, &[Value], &[Value]) -> Vec<Value> + 'a;

/// A generic whose `parallel` loops are its outputs' axes, and are followed by those that it folds.
pub fn fold(
    b: Builder,
    inputs: Vec<Operand>,
    starts: &[Value],
    [parallel, folded]: [&[Count]; 2],
    combine: &Combine<'_>,
) -> Vec<Value> {
    let loops =
        [vec![Loop::Parallel; parallel.len()], vec![Loop::Reduction; folded.len()]].concat();
    let outputs = starts.iter().map(|&start| fill(b, start, parallel));
    if has_no_elements(parallel) || has_no_elements(folded) {
        return outputs.collect();
    }
    let outputs = outputs.map(|it| along(it, 0..parallel.len(), loops.len())).collect();
    let count = inputs.len();
    Space { inputs, outputs, loops }
        .build(b, |b, all| combine(b, &all[count..], &all[..count]))
        .results()
}

/// The inputs have one shape. The loop of the `i`-th of the sorted `axes` comes `i` after the kept.
pub fn reduce(
    b: Builder,
    inputs: &[Value],
    starts: &[Value],
    axes: &[usize],
    combine: &Combine<'_>,
) -> Vec<Value> {
    let (own, count) = (sizes(b, inputs[0]), rank(inputs[0]));
    let order = (0..count).sorted_by_key(|axis| axes.contains(axis)).collect_vec();
    let loops = (0..count).sorted_by_key(|&at| order[at]);
    let inputs = inputs.iter().map(|&it| along(it, loops.clone(), count)).collect();
    let ordered = order.iter().map(|&axis| own[axis]).collect_vec();
    fold(b, inputs, starts, ordered.split_at(count - axes.len()).into(), combine)
}

/// Each element is the total of those up to it along an axis, from its start or from its end.
pub fn scan(
    b: Builder,
    inputs: &[Value],
    starts: &[Value],
    (axis, from_the_end): (usize, bool),
    combine: &Combine<'_>,
) -> Vec<Value> {
    let own = sizes(b, inputs[0]);
    let outputs = starts.iter().map(|&start| fill(b, start, &own)).collect_vec();
    nest(b, &with(&own, axis, 1.into()), &outputs, &|b, row, outputs| {
        let carried = [outputs, starts].concat();
        let mut ends =
            counts::carry(b, [0.into(), own[axis], 1.into()], &carried, &mut |b, turn, carried| {
                let place =
                    if from_the_end { b.minus(b.minus(own[axis], 1.into()), turn) } else { turn };
                let (at, (outputs, totals)) =
                    (with(row, axis, place), carried.split_at(starts.len()));
                let totals =
                    combine(b, totals, &inputs.iter().map(|&it| read(b, it, &at)).collect_vec());
                let outputs = izip!(&totals, outputs).map(|(&total, &it)| write(b, total, it, &at));
                outputs.chain(totals.iter().copied()).collect()
            });
        ends.truncate(starts.len());
        ends
    })
}
