//! Parts of tensors, and tensors that are made of parts.

use crate::{
    lists::{can_list, list, listed},
    maps::fill,
    sizes::{element, empty, has_no_elements, rank, sizes, tensor_type, unknown, with},
};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Type, Value, integers_attr};
use lowerdeck_passes::counts::{Count, Counting};

/// Which elements of an axis: `size` of them, from `start` on, by a positive `step`.
#[derive(Clone, Copy)]
pub struct Cut {
    pub start: Count,
    pub size: Count,
    pub step: Count,
}

impl Cut {
    pub fn new(start: Count, size: Count) -> Self {
        Self { start, size, step: 1.into() }
    }

    pub fn all(size: Count) -> Self {
        Self::new(0.into(), size)
    }
}

fn sliced(b: Builder, name: &str, tensors: &[Value], cuts: &[Cut], result: Type) -> Value {
    let part = |of: fn(&Cut) -> Count| cuts.iter().map(of).collect_vec();
    let parts = [part(|it| it.start), part(|it| it.size), part(|it| it.step)];
    let groups = tensors.iter().map(|&it| vec![it]).chain(parts.iter().map(|it| unknown(b, it)));
    let groups = groups.collect_vec();
    let op = b
        .op(name, &groups.concat(), &[result])
        .segments(&groups.iter().map(Vec::len).collect_vec());
    let names = ["static_offsets", "static_sizes", "static_strides"];
    let known = |part: &[Count]| integers_attr(&part.iter().map(|it| it.known()).collect_vec());
    izip!(names, &parts).fold(op, |op, (name, part)| op.attr(name, known(part))).value()
}

pub fn slice(b: Builder, tensor: Value, cuts: &[Cut]) -> Value {
    let (to, of) = (cuts.iter().map(|it| it.size).collect_vec(), element(tensor));
    if has_no_elements(&to) {
        return empty(b, &to, of);
    }
    if to == sizes(b, tensor) && cuts.iter().all(|it| it.start.is(0)) {
        return tensor;
    }
    if let (Some(items), [cut]) = (listed(tensor), cuts)
        && let [Some(start), Some(size), Some(step)] =
            [cut.start, cut.size, cut.step].map(Count::known)
    {
        let items =
            items.into_iter().skip(start as usize).step_by(step as usize).take(size as usize);
        return list(b, &items.collect_vec(), &to, of);
    }
    sliced(b, "tensor.extract_slice", &[tensor], cuts, tensor_type(&to, of))
}

/// `whole`, with `part` in place of every `steps`-th element from `starts` on.
pub fn insert(b: Builder, part: Value, whole: Value, starts: &[Count], steps: &[Count]) -> Value {
    let own = sizes(b, part);
    if has_no_elements(&own) {
        return whole;
    }
    let part = b.cast_tensor(part, tensor_type(&own, element(part)));
    let cuts = izip!(starts, own, steps).map(|(&start, size, &step)| Cut { start, size, step });
    sliced(b, "tensor.insert_slice", &[part, whole], &cuts.collect_vec(), whole.r#type())
}

/// The parts have the same sizes along every other axis.
pub fn concatenate(b: Builder, parts: &[Value], axis: usize) -> Value {
    let lengths = parts.iter().map(|&it| sizes(b, it)[axis]).collect_vec();
    let length = lengths.iter().fold(0.into(), |sum, &it| b.plus(sum, it));
    let (to, of) = (with(&sizes(b, parts[0]), axis, length), element(parts[0]));
    let items: Option<Vec<_>> = parts.iter().map(|&it| listed(it)).collect();
    if let Some(items) = items.filter(|_| axis == 0 && can_list(&to)) {
        return list(b, &items.concat(), &to, of);
    }
    let (mut starts, steps) = (vec![0.into(); to.len()], vec![1.into(); to.len()]);
    izip!(parts, lengths).fold(empty(b, &to, of), |whole, (&part, length)| {
        let whole = insert(b, part, whole, &starts, &steps);
        starts[axis] = b.plus(starts[axis], length);
        whole
    })
}

/// What an axis gains at its ends, or loses, and between each two of its elements.
#[derive(Clone, Copy)]
pub struct Padding {
    pub ends: [Count; 2],
    pub between: Count,
}

impl Padding {
    pub fn of_ends(ends: [Count; 2]) -> Self {
        Self { ends, between: 0.into() }
    }

    pub fn none() -> Self {
        Self::of_ends([0.into(); 2])
    }

    /// Of an axis that has it.
    pub fn size(&self, b: Builder, size: Count) -> Count {
        let gaps =
            if self.between.is(0) { 0.into() } else { b.most(b.minus(size, 1.into()), 0.into()) };
        self.ends.iter().fold(b.plus(size, b.times(gaps, self.between)), |sum, &it| b.plus(sum, it))
    }
}

pub fn pad(b: Builder, tensor: Value, scalar: Value, paddings: &[Padding]) -> Value {
    let own = sizes(b, tensor);
    let gained = |it: &Padding| Padding { ends: it.ends.map(|end| b.most(end, 0.into())), ..*it };
    let gains = paddings.iter().map(gained).collect_vec();
    let grown = izip!(&gains, &own).map(|(it, &size)| it.size(b, size)).collect_vec();
    let padded = match grown == own {
        true => tensor,
        false => {
            let starts = gains.iter().map(|it| it.ends[0]).collect_vec();
            let steps = gains.iter().map(|it| b.plus(it.between, 1.into())).collect_vec();
            insert(b, tensor, fill(b, scalar, &grown), &starts, &steps)
        }
    };
    let kept = (0..rank(tensor)).map(|axis| match paddings[axis].ends == gains[axis].ends {
        true => Cut::all(grown[axis]),
        false => Cut::new(
            b.minus(gains[axis].ends[0], paddings[axis].ends[0]),
            b.most(paddings[axis].size(b, own[axis]), 0.into()),
        ),
    });
    slice(b, padded, &kept.collect_vec())
}
