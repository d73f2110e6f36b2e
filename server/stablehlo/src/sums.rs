//! Products, convolutions and reductions.

use crate::{bodies, conversions::convert, hlo::Hlo};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Type, Value};
use lowerdeck_tensors::{
    self as tensors, Axes, Convolution, Count, Groups, Padding, Window, along, element, rank, sizes,
};

fn widen(op: Hlo) -> impl Fn(Builder, usize, Value, Type) -> Value {
    move |b, side, x, to| convert(b, x, to, [op.takes_unsigned(side), op.gives_unsigned(0)])
}

pub fn dot(b: Builder, op: Hlo) -> Option<Value> {
    let x = [op.0.operand(0), op.0.operand(1)];
    let fields = |kind| {
        ["lhs", "rhs"]
            .map(|side| op.field("dot_dimension_numbers", &format!("{side}_{kind}_dimensions")))
    };
    let (batches, summed) = match op.name() {
        "dot" => (Default::default(), [vec![rank(x[0]).checked_sub(1)?], vec![0]]),
        _ => (fields("batching"), fields("contracting")),
    };
    // An algorithm may ask for factors that are rounded to fewer digits.
    op.0.attribute("algorithm").is_none().then_some(())?;
    let own = x.map(|it| sizes(b, it));
    let free = [0, 1].map(|side| {
        (0..own[side].len())
            .filter(|it| !batches[side].contains(it) && !summed[side].contains(it))
            .collect_vec()
    });
    let of = |side: usize, axes: &[usize]| axes.iter().map(|&it| own[side][it]).collect_vec();
    let (parallel, folded) =
        ([of(0, &batches[0]), of(0, &free[0]), of(1, &free[1])].concat(), of(0, &summed[0]));
    let factors = [0, 1].map(|side| {
        let first_free = batches[0].len() + side * free[0].len();
        let loops = izip!(&batches[side], 0..)
            .chain(izip!(&free[side], first_free..))
            .chain(izip!(&summed[side], parallel.len()..));
        along(x[side], loops.sorted().map(|it| it.1), parallel.len() + folded.len())
    });
    Some(tensors::contract(b, factors, [&parallel, &folded], op.result_element(), &widen(op)))
}

/// Along `count` axes. What an op leaves out has no effect.
pub fn windows(op: Hlo, sizes: &str, count: usize) -> Vec<Window> {
    let item = |names: &[&str], at: usize, default: i64| {
        names.iter().find_map(|name| op.integers(name).get(at).copied()).unwrap_or(default)
    };
    let window = |at: usize| Window {
        size: item(&[sizes], at, 1).into(),
        stride: item(&["window_strides"], at, 1),
        dilation: item(&["window_dilations", "rhs_dilation"], at, 1),
        padding: Padding {
            ends: [0, 1].map(|end| item(&["padding"], 2 * at + end, 0).into()),
            between: (item(&["base_dilations", "lhs_dilation"], at, 1) - 1).into(),
        },
    };
    (0..count).map(window).collect()
}

/// From `[b, 0, 1, f]`, or a kernel's `[0, 1, i, o]`.
fn axes_of(layout: &str) -> Option<Axes> {
    let names = layout.split(',').map(str::trim).collect_vec();
    let find = |these: &[&str]| names.iter().position(|it| these.contains(it));
    let spatial: Option<_> =
        (0..names.len().checked_sub(2)?).map(|it| find(&[&it.to_string()])).collect();
    Some(Axes { batch: find(&["b", "o"])?, feature: find(&["f", "i"])?, spatial: spatial? })
}

pub fn convolve(b: Builder, op: Hlo) -> Option<Value> {
    let layouts = op.text("dimension_numbers");
    let layouts = layouts.split('[').skip(1).map(|it| axes_of(it.split(']').next()?));
    let axes: [Axes; 3] = layouts.collect::<Option<Vec<_>>>()?.try_into().ok()?;
    let (mut kernel, taps) = (op.0.operand(1), &axes[1].spatial);
    let mut windows = windows(op, "", taps.len());
    izip!(&mut windows, taps)
        .for_each(|(window, &axis)| window.size = tensors::size(b, kernel, axis));
    let flags = op.text("window_reversal");
    let reversed = izip!(taps, flags.split(','))
        .filter(|it| it.1.contains("true"))
        .map(|it| *it.0)
        .collect_vec();
    if !reversed.is_empty() {
        kernel = tensors::reverse(b, kernel, &reversed);
    }
    let groups = match op.0.integer("batch_group_count")? {
        1 => Groups::Features(op.0.integer("feature_group_count")?),
        count => Groups::Batches(count),
    };
    Convolution { axes, windows, groups }.apply(
        b,
        [op.0.operand(0), kernel],
        op.result_element(),
        &widen(op),
    )
}

pub fn reduce(b: Builder, op: Hlo) -> Option<Vec<Value>> {
    let (count, operands) = (op.0.results().len(), op.0.operands());
    let (inputs, starts) = (&operands[..count], bodies::starts(b, op, count));
    let combine =
        &|b, totals: &[Value], x: &[Value]| bodies::apply(b, op, 0, &[totals, x].concat());
    if op.name() == "reduce" {
        return Some(tensors::reduce(b, inputs, &starts, &op.axes("dimensions"), combine));
    }
    izip!(inputs, &starts).all(|(&input, start)| element(input) == start.r#type()).then_some(())?;
    let windows = windows(op, "window_dimensions", rank(inputs[0]));
    Some(match running_total(&windows, &sizes(b, inputs[0])) {
        Some(way) => tensors::scan(b, inputs, &starts, way, combine),
        None => tensors::pool(b, inputs, &starts, &windows, combine),
    })
}

/// JAX spells a cumulative sum as a window that is as long as its axis, which would take time by
/// the square. Gives the axis, and whether the totals run from its end.
fn running_total(windows: &[Window], sizes: &[Count]) -> Option<(usize, bool)> {
    let is_even = |it: &Window| it.stride == 1 && it.dilation == 1 && it.padding.between.is(0);
    let matters = |it: &Window| !it.size.is(1) || it.padding.ends != Padding::none().ends;
    let axis = windows.iter().positions(matters).exactly_one().ok()?;
    let length = sizes[axis]
        .known()
        .filter(|&it| windows.iter().all(is_even) && windows[axis].size.is(it))?;
    match windows[axis].padding.ends.map(Count::known) {
        ends if ends == [Some(length - 1), Some(0)] => Some((axis, false)),
        ends => (ends == [Some(0), Some(length - 1)]).then_some((axis, true)),
    }
}
