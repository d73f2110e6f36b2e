//! Ops that slide a window over a tensor: convolutions and pooling.

use crate::{
    lists::zero,
    maps::along,
    products::{Widen, contract},
    reductions::{Combine, fold},
    reshapes::reshape,
    sizes::{element, empty, sizes},
    slices::{Padding, pad},
};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Type, Value, ty};
use lowerdeck_passes::{
    counts::{Count, Counting},
    linear::{Index, Operand},
};

/// Along one axis.
#[derive(Clone, Copy)]
pub struct Window {
    pub size: Count,
    pub stride: i64,
    /// From one of its elements to the next.
    pub dilation: i64,
    pub padding: Padding,
}

impl Window {
    /// How many elements lie between its ends, with those.
    pub fn span(&self, b: Builder) -> Count {
        b.plus(b.times(b.minus(self.size, 1.into()), self.dilation.into()), 1.into())
    }

    /// In how many places it fits along an axis of this size, which is yet to be padded.
    pub fn places(&self, b: Builder, size: Count) -> Count {
        if self.size.is(1)
            && self.stride == 1
            && self.padding.ends == Padding::none().ends
            && self.padding.between.is(0)
        {
            return size;
        }
        let room = b.plus(b.minus(self.padding.size(b, size), self.span(b)), self.stride.into());
        b.quotient(b.most(room, 0.into()), self.stride.into())
    }

    fn index(&self, place: usize, within: Option<usize>, loops: usize) -> Index {
        let start = Index::zero(loops).plus(&Index::of_loop(place, loops), self.stride);
        within.into_iter().fold(start, |it, at| it.plus(&Index::of_loop(at, loops), self.dilation))
    }
}

/// Folds each window of the inputs, which are padded with their starts.
pub fn pool(
    b: Builder,
    inputs: &[Value],
    starts: &[Value],
    windows: &[Window],
    combine: &Combine<'_>,
) -> Vec<Value> {
    let to = izip!(windows, sizes(b, inputs[0])).map(|(it, size)| it.places(b, size)).collect_vec();
    let wide = windows.iter().positions(|it| !it.size.is(1)).collect_vec();
    let (folded, loops) =
        (wide.iter().map(|&at| windows[at].size).collect_vec(), to.len() + wide.len());
    let index = |(axis, window): (usize, &Window)| {
        window.index(axis, wide.iter().position(|&it| it == axis).map(|at| to.len() + at), loops)
    };
    let indices = windows.iter().enumerate().map(index).collect_vec();
    let paddings = windows.iter().map(|it| it.padding).collect_vec();
    let padded = |(&input, &start)| Operand {
        value: pad(b, input, start, &paddings),
        indices: indices.clone(),
    };
    let mut operands = izip!(inputs, starts).map(padded).collect_vec();
    // Nothing reads this. It gives the window's loops their sizes.
    operands.push(along(empty(b, &folded, ty("f32")), to.len()..loops, loops));
    fold(b, operands, starts, [&to, &folded], &|b, totals, x| {
        combine(b, totals, &x[..inputs.len()])
    })
}

/// Which axes of a tensor are which. A kernel's `batch` is its output features.
#[derive(Clone)]
pub struct Axes {
    pub batch: usize,
    pub feature: usize,
    pub spatial: Vec<usize>,
}

/// What is cut into groups, each of which has its own share of the output's features.
#[derive(Clone, Copy)]
pub enum Groups {
    Features(i64),
    Batches(i64),
}

pub struct Convolution {
    /// Of the input, the kernel and the output.
    pub axes: [Axes; 3],
    /// For each spatial axis.
    pub windows: Vec<Window>,
    pub groups: Groups,
}

impl Convolution {
    /// `None` if there are groups, and a size that they cut is not known.
    pub fn apply(
        &self,
        b: Builder,
        [input, kernel]: [Value; 2],
        of: Type,
        widen: &Widen<'_>,
    ) -> Option<Value> {
        let [ins, taps, outs] = &self.axes;
        let (own, filter) = (sizes(b, input), sizes(b, kernel));
        let (Groups::Features(groups) | Groups::Batches(groups)) = self.groups;
        let mut to = vec![filter[taps.batch]; own.len()];
        to[outs.batch] = match self.groups {
            Groups::Batches(_) => b.quotient(own[ins.batch], groups.into()),
            Groups::Features(_) => own[ins.batch],
        };
        let mut paddings = vec![Padding::none(); own.len()];
        for (window, &from, &axis) in izip!(&self.windows, &ins.spatial, &outs.spatial) {
            (to[axis], paddings[from]) = (window.places(b, own[from]), window.padding);
        }

        // The output's features are two loops, unless one of them would have one turn.
        let share = b.quotient(filter[taps.batch], groups.into());
        let has_both = groups > 1 && !share.is(1);
        let mut parallel = to.clone();
        if has_both {
            parallel.splice(outs.feature..=outs.feature, [groups.into(), share]);
        }
        let place = |axis: usize| axis + usize::from(has_both && axis > outs.feature);
        let mut folded = taps.spatial.iter().map(|&axis| filter[axis]).collect_vec();
        folded.push(filter[taps.feature]);
        let loops = parallel.len() + folded.len();
        let of_loop = |at: usize| Index::of_loop(at, loops);
        let in_group = |index: Index, length: Count| match groups {
            1 => Some(index),
            _ => Some(index.plus(&of_loop(outs.feature), length.known()?)),
        };

        let (mut reads, mut weights) =
            (vec![of_loop(loops - 1); own.len()], vec![of_loop(loops - 1); own.len()]);
        reads[ins.batch] = of_loop(place(outs.batch));
        match self.groups {
            Groups::Batches(_) => {
                reads[ins.batch] = in_group(of_loop(place(outs.batch)), to[outs.batch])?
            }
            Groups::Features(_) => {
                reads[ins.feature] = in_group(of_loop(loops - 1), filter[taps.feature])?
            }
        }
        weights[taps.batch] = match has_both {
            true => in_group(of_loop(outs.feature + 1), share)?,
            false => of_loop(outs.feature),
        };
        for (at, window) in self.windows.iter().enumerate() {
            let within = parallel.len() + at;
            reads[ins.spatial[at]] = window.index(place(outs.spatial[at]), Some(within), loops);
            weights[taps.spatial[at]] = of_loop(within);
        }
        let padded = pad(b, input, zero(b, element(input)), &paddings);
        let factors = [
            Operand { value: padded, indices: reads },
            Operand { value: kernel, indices: weights },
        ];
        Some(reshape(b, contract(b, factors, [&parallel, &folded], of, widen), &to))
    }
}
