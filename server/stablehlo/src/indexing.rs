//! Gathers and scatters.

use crate::{bodies, conversions::convert, hlo::Hlo, shapes, sums};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Value, ty};
use lowerdeck_tensors::{
    Count, Counting, dynamic, each, element, fill, has_no_elements, nest, numbers, rank, read,
    sizes, tabulate, values, write,
};

/// How an index of a gather's result, or of a scatter's updates, leads to one of the operand.
struct Addressing {
    indices: Value,
    are_unsigned: bool,
    /// The axes that lie within a slice. The others choose the slice.
    window: Vec<usize>,
    /// The operand's axes that a slice has one element of, and no axis for.
    collapsed: Vec<usize>,
    /// The axes of the operand and of the indices that go in step.
    batches: [Vec<usize>; 2],
    /// The operand's axis for each number of a start.
    started: Vec<usize>,
    /// The axis of the indices along which those numbers lie.
    along: usize,
}

impl Addressing {
    fn read(op: Hlo, indices: usize, attribute: &str, names: [&str; 5]) -> Self {
        let [window, collapsed, own, theirs, started] = names.map(|it| op.field(attribute, it));
        let along = op.field(attribute, "index_vector_dim").first().copied().unwrap_or(0);
        let (indices, are_unsigned) = (op.0.operand(indices), op.takes_unsigned(indices));
        Self { indices, are_unsigned, window, collapsed, batches: [own, theirs], started, along }
    }

    /// The operand's axes that a slice has, in order.
    fn sliced(&self, rank: usize) -> impl Iterator<Item = usize> {
        (0..rank).filter(|it| !self.collapsed.contains(it) && !self.batches[0].contains(it))
    }

    /// `adjust` gets an axis of the operand, and the start that the indices give for it.
    fn place(
        &self,
        b: Builder,
        at: &[Count],
        rank_of_operand: usize,
        adjust: impl Fn(usize, Count) -> Count,
    ) -> Vec<Count> {
        let mut chosen =
            (0..at.len()).filter(|it| !self.window.contains(it)).map(|it| at[it]).collect_vec();
        let has_vectors = self.along < rank(self.indices);
        if has_vectors {
            chosen.insert(self.along, 0.into());
        }
        let mut place = vec![Count::from(0); rank_of_operand];
        for (&axis, number) in izip!(&self.started, 0..) {
            if has_vectors {
                chosen[self.along] = number.into();
            }
            place[axis] =
                adjust(axis, shapes::index(b, read(b, self.indices, &chosen), self.are_unsigned));
        }
        izip!(&self.batches[0], &self.batches[1])
            .for_each(|(&own, &theirs)| place[own] = chosen[theirs]);
        for (axis, &within) in izip!(self.sliced(rank_of_operand), &self.window) {
            place[axis] = b.plus(place[axis], at[within]);
        }
        place
    }
}

/// A slice that would reach outside is moved in.
pub fn gather(b: Builder, op: Hlo) -> Option<Value> {
    let names = [
        "offset_dims",
        "collapsed_slice_dims",
        "operand_batching_dims",
        "start_indices_batching_dims",
        "start_index_map",
    ];
    let (way, x) = (Addressing::read(op, 1, "dimension_numbers", names), op.0.operand(0));
    let lengths = match op.0.operands().get(2) {
        Some(&given) => numbers(b, given)?,
        None => op.integers("slice_sizes").into_iter().map(Count::from).collect(),
    };
    let (own, mut to) = (sizes(b, x), sizes(b, way.indices));
    if way.along < to.len() {
        to.remove(way.along);
    }
    izip!(way.sliced(own.len()), &way.window).for_each(|(axis, &at)| to.insert(at, lengths[axis]));
    let to = op.result_sizes(&to)?;
    (has_no_elements(&to) || !has_no_elements(&own)).then_some(())?;
    Some(tabulate(b, &to, element(x), |b, at| {
        // A collapsed axis has one element, even if its length is given as zero.
        let length =
            |axis: usize| if way.collapsed.contains(&axis) { 1.into() } else { lengths[axis] };
        read(
            b,
            x,
            &way.place(b, at, own.len(), |axis, start| {
                shapes::clamped(b, start, length(axis), own[axis])
            }),
        )
    }))
}

/// Combines elements of the tensors with `updates`, if they have that place.
fn update(
    b: Builder,
    op: (Hlo, usize),
    tensors: &[Value],
    place: &[Count],
    bounds: &[Count],
    updates: &[Value],
) -> Vec<Value> {
    let is_inside =
        izip!(values(b, place), values(b, bounds)).map(|(at, size)| b.compare("ult", at, size));
    b.branch(is_inside.fold(b.boolean(true), |all, it| b.and(all, it)), |b, is_inside| {
        if !is_inside {
            return tensors.to_vec();
        }
        let old = tensors.iter().map(|&it| read(b, it, place)).collect_vec();
        let new = bodies::apply(b, op.0, op.1, &[&old, updates].concat());
        izip!(new, tensors).map(|(new, &it)| write(b, new, it, place)).collect()
    })
}

/// In the order of the updates. One that lies outside is left out.
pub fn scatter(b: Builder, op: Hlo) -> Option<Vec<Value>> {
    let names = [
        "update_window_dims",
        "inserted_window_dims",
        "input_batching_dims",
        "scatter_indices_batching_dims",
        "scatter_dims_to_operand_dims",
    ];
    let (operands, count) = (op.0.operands(), op.0.results().len());
    let (way, updates) =
        (Addressing::read(op, count, "scatter_dimension_numbers", names), &operands[count + 1..]);
    let promoted = |(at, result): (usize, Value)| match element(result) {
        of if of == element(operands[at]) => operands[at],
        of => each(b, &[operands[at]], of, |b, x| convert(b, x[0], of, [op.takes_unsigned(at); 2])),
    };
    let inputs = op.0.results().into_iter().enumerate().map(promoted).collect_vec();
    let bounds = sizes(b, operands[0]);
    if has_no_elements(&bounds) {
        return Some(inputs);
    }
    Some(nest(b, &sizes(b, updates[0]), &inputs, &|b, at, tensors| {
        let place = way.place(b, at, bounds.len(), |_, start| start);
        let updates = updates.iter().map(|&it| read(b, it, at)).collect_vec();
        update(b, (op, 0), tensors, &place, &bounds, &updates)
    }))
}

/// Each element of the source goes to the place in its window that the first region prefers.
pub fn select_and_scatter(b: Builder, op: Hlo) -> Option<Vec<Value>> {
    let (x, source) = (op.0.operand(0), op.0.operand(1));
    let (own, windows) = (sizes(b, x), sums::windows(op, "window_dimensions", rank(x)));
    let (start, lengths) =
        (bodies::starts(b, op, 2)[0], windows.iter().map(|it| it.size).collect_vec());
    let (output, nowhere) = (fill(b, start, &own), b.number(-1, ty("index")));
    if has_no_elements(&own) {
        return Some(vec![output]);
    }
    Some(nest(b, &sizes(b, source), &[output], &|b, at, output| {
        let none = [vec![b.boolean(false)], vec![nowhere; own.len()]].concat();
        let best = nest(b, &lengths, &none, &|b, within, best| {
            let place = izip!(&windows, at, within).map(|(window, &at, &within)| {
                b.minus(b.plus(b.times(at, window.stride.into()), within), window.padding.ends[0])
            });
            let place = values(b, &place.collect_vec());
            let is_inside =
                izip!(&place, values(b, &own)).map(|(&at, size)| b.compare("ult", at, size));
            let is_inside = is_inside.fold(b.boolean(true), |all, it| b.and(all, it));
            let stays = b.branch(b.and(is_inside, best[0]), |b, has_both| match has_both {
                true => bodies::apply(b, op, 0, &[b.load(x, &best[1..]), b.load(x, &place)]),
                false => vec![b.not(is_inside)],
            });
            izip!(best, [b.boolean(true)].into_iter().chain(place))
                .map(|(&old, new)| b.select(stays[0], old, new))
                .collect()
        });
        let place = best[1..].iter().copied().map(dynamic).collect_vec();
        update(b, (op, 1), output, &place, &own, &[read(b, source, at)])
    }))
}
