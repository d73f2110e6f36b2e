//! Dense, convolutional and pooling layers.

use super::layer::{Layer, Lowered, require};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{TypeLike, Value, float_attr};
use lowerdeck_passes::linear::Index;
use lowerdeck_runtime::BAD_SHAPES;
use lowerdeck_tensors::{
    self as tensors, Axes, Convolution, Count, Counting, Groups, Padding, Window, along, each,
    rank, require_equal, sizes, stretched, sum_type, widen_floats, with,
};
use std::collections::BTreeMap;

/// An axis of an einsum: one that `...` stands for, counted from its end, or a letter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Label {
    Batch(usize),
    Letter(char),
}

fn labels(term: &str, batches: usize) -> Vec<Label> {
    let (before, after) = term.split_once("...").unwrap_or((term, ""));
    let batches = (0..if term.contains("...") { batches } else { 0 }).rev().map(Label::Batch);
    before
        .chars()
        .map(Label::Letter)
        .chain(batches)
        .chain(after.chars().map(Label::Letter))
        .collect()
}

fn einsum(l: &Layer<'_>, equation: &str) -> Lowered {
    let (b, of, unfit) =
        (l.b, l.number_type(l.inputs)?, || format!("Its inputs do not fit `{equation}`."));
    let (terms, result) = equation.split_once("->").ok_or_else(unfit)?;
    let terms = izip!(terms.split(','), l.inputs)
        .map(|(term, &x)| labels(term, rank(x).saturating_sub(labels(term, 0).len())));
    let terms = terms.collect_vec();
    let fits = izip!(&terms, l.inputs).all(|(term, &x)| term.len() == rank(x));
    require(fits && equation.split(',').count() == l.inputs.len(), &unfit())?;

    let mut lengths = BTreeMap::<Label, Count>::new();
    for (&label, size) in izip!(&terms, l.inputs).flat_map(|(term, &x)| izip!(term, sizes(b, x))) {
        let known = *lengths.entry(label).or_insert(size);
        match label {
            Label::Letter(_) => require_equal(b, known, size, BAD_SHAPES)?,
            Label::Batch(_) => drop(lengths.insert(
                label,
                tensors::common_sizes(b, &[vec![known], vec![size]], BAD_SHAPES)?[0],
            )),
        }
    }
    let result = labels(result, lengths.keys().filter(|it| matches!(it, Label::Batch(_))).count());
    require(
        result.iter().all_unique() && result.iter().all(|it| lengths.contains_key(it)),
        &unfit(),
    )?;
    let loops = result.iter().chain(lengths.keys()).copied().unique().collect_vec();
    let factor = |(term, &x): (&Vec<Label>, &Value)| {
        let (own, place) =
            (sizes(b, x), |label| loops.iter().position(|it| it == label).unwrap_or(0));
        let wide = izip!(term, &own).map(|(label, &size)| {
            if matches!(label, Label::Batch(_)) { lengths[label] } else { size }
        });
        let read = stretched(b, x, &(0..own.len()).collect_vec(), &wide.collect_vec());
        let mut factor = along(read.value, term.iter().map(place), loops.len());
        izip!(&mut factor.indices, read.indices)
            .filter(|it| it.1.alone().is_none())
            .for_each(|it| *it.0 = Index::zero(loops.len()));
        factor
    };
    let mut factors = izip!(&terms, l.inputs).map(factor).collect_vec();
    if factors.len() == 1 {
        require(!of.is_complex(), "It has no kernel for one complex input.")?;
        factors.push(along(tensors::boxed(b, b.number(1, of)), [], loops.len()));
    }
    let (lengths, factors) = (
        loops.iter().map(|it| lengths[it]).collect_vec(),
        [factors[0].clone(), factors[1].clone()],
    );
    Ok(vec![tensors::contract(
        b,
        factors,
        lengths.split_at(result.len()).into(),
        of,
        &widen_floats,
    )])
}

pub fn equation(l: &Layer<'_>) -> Lowered {
    einsum(l, &l.text("equation").replace(' ', ""))
}

pub fn matmul(l: &Layer<'_>) -> Lowered {
    let is_adjoint = [l.flag("adj_x"), l.flag("adj_y")];
    require(
        !is_adjoint.contains(&true) || !l.element_of(l.inputs)?.is_complex(),
        "It has no kernel for a complex adjoint.",
    )?;
    let result = l.attributes.get("Tout").and_then(|&it| lowerdeck_mlir::AttributeExt::as_type(it));
    require(
        result.is_none_or(|it| it == tensors::element(l.inputs[0])),
        "Its `Tout` must be its inputs' type.",
    )?;
    let left = if is_adjoint[0] || l.flag("transpose_a") { "ki" } else { "ik" };
    let right = if is_adjoint[1] || l.flag("transpose_b") { "jk" } else { "kj" };
    let batch = if l.op == "MatMul" { "" } else { "..." };
    einsum(l, &format!("{batch}{left},{batch}{right}->{batch}ij"))
}

/// How a window of these lengths slides over a tensor of these sizes, along each of its axes.
fn windows(l: &Layer<'_>, own: &[Count], lengths: &[Count]) -> Lowered<Vec<Window>> {
    let (b, explicit) = (l.b, l.integers("explicit_paddings"));
    let [strides, dilations] = ["strides", "dilations"].map(|name| match l.integers(name) {
        none if none.is_empty() && name == "dilations" => vec![1; own.len()],
        given => given,
    });
    let is_sound =
        |it: &Vec<i64>| it.len() == own.len() && it.iter().all(|it| (1..1 << 24).contains(it));
    require(
        [&strides, &dilations].into_iter().all(is_sound),
        "It needs a stride and a dilation of 1 or more for each axis.",
    )?;
    let window = |axis: usize| {
        let mut window = Window {
            size: lengths[axis],
            stride: strides[axis],
            dilation: dilations[axis],
            padding: Padding::none(),
        };
        let (stride, span) = (Count::from(window.stride), window.span(b));
        match &*l.text("padding") {
            "SAME" if span.is(1) => {}
            "SAME" => {
                let last = b.times(b.minus(b.quotient_up(own[axis], stride), 1.into()), stride);
                let lacking = b.most(b.minus(b.plus(last, span), own[axis]), 0.into());
                let before = b.quotient(lacking, 2.into());
                window.padding.ends = [before, b.minus(lacking, before)];
            }
            "EXPLICIT"
                if explicit.len() == 2 * own.len()
                    && explicit.iter().all(|it| (0..1 << 24).contains(it)) =>
            {
                window.padding.ends = [0, 1].map(|end| explicit[2 * axis + end].into());
            }
            other => require(
                other == "VALID",
                "Its `padding` is VALID, SAME, or EXPLICIT with two ends for each axis.",
            )?,
        }
        Ok(window)
    };
    (0..own.len()).map(window).collect()
}

/// The axes of a convolution's images, and its windows along the spatial ones.
fn sliding(l: &Layer<'_>, own: &[Count], filter: &[Count]) -> Lowered<(Axes, Vec<Window>)> {
    let feature = l.channels(own.len())?;
    let axes =
        Axes { batch: 0, feature, spatial: (1..own.len()).filter(|&it| it != feature).collect() };
    let lengths = izip!(&axes.spatial, filter)
        .fold(vec![1.into(); own.len()], |all, (&at, &it)| with(&all, at, it));
    let all = windows(l, own, &lengths)?;
    let is_still = |it: &Window| it.stride == 1 && it.padding.ends == Padding::none().ends;
    require(
        is_still(&all[0]) && is_still(&all[feature]),
        "It cannot stride or pad along its batch or channels.",
    )?;
    Ok((axes.clone(), axes.spatial.iter().map(|&it| all[it]).collect()))
}

const UNKNOWN_CHANNELS: &str =
    "Its numbers of channels must be known, and the input's a multiple of the filter's.";

pub fn convolve(l: &Layer<'_>) -> Lowered {
    let (b, of, count) = (l.b, l.number_type(l.inputs)?, if l.op == "Conv3D" { 5 } else { 4 });
    let (x, mut kernel) = (l.ranked(0, count..=count)?, l.ranked(1, count..=count)?);
    let (own, mut filter) = (sizes(b, x), sizes(b, kernel));
    let (axes, windows) = sliding(l, &own, &filter)?;
    if l.op == "DepthwiseConv2dNative" {
        require_equal(b, own[axes.feature], filter[2], BAD_SHAPES)?;
        filter = vec![filter[0], filter[1], 1.into(), b.times(filter[2], filter[3])];
        kernel = tensors::reshape(b, kernel, &filter);
    }
    let groups = match [own[axes.feature], filter[count - 2], filter[count - 1]].map(Count::known) {
        [Some(all @ 1..), Some(each @ 1..), Some(made)]
            if all % each == 0 && made % (all / each) == 0 =>
        {
            all / each
        }
        [None, ..] if l.op != "DepthwiseConv2dNative" => {
            require_equal(b, own[axes.feature], filter[count - 2], BAD_SHAPES).map(|()| 1)?
        }
        _ => return Err(UNKNOWN_CHANNELS.into()),
    };
    let taps = Axes { batch: count - 1, feature: count - 2, spatial: (0..count - 2).collect() };
    let convolution =
        Convolution { axes: [axes.clone(), taps, axes], windows, groups: Groups::Features(groups) };
    Ok(vec![convolution.apply(b, [x, kernel], of, &widen_floats).ok_or(UNKNOWN_CHANNELS)?])
}

/// A transposed convolution: each input is spread over the window that it would have come from.
pub fn convolve_back(l: &Layer<'_>) -> Lowered {
    let (b, of, to) = (l.b, l.number_type(&l.inputs[1..])?, l.sizes_from(0)?);
    require(to.len() == 4, "It takes the four sizes of its result.")?;
    let (kernel, x) = (l.ranked(1, 4..=4)?, l.ranked(2, 4..=4)?);
    let (own, filter) = (sizes(b, x), sizes(b, kernel));
    let (axes, mut windows) = sliding(l, &to, &filter)?;
    for (found, wanted) in
        [(own[0], to[0]), (own[axes.feature], filter[3]), (to[axes.feature], filter[2])]
    {
        require_equal(b, found, wanted, BAD_SHAPES)?;
    }
    for (window, &axis) in izip!(&mut windows, &axes.spatial) {
        require_equal(b, window.places(b, to[axis]), own[axis], BAD_SHAPES)?;
        let (spread, before) = (
            Padding { between: (window.stride - 1).into(), ..Padding::none() },
            window.padding.ends[0],
        );
        let ends = [
            b.minus(b.minus(window.span(b), 1.into()), before),
            b.minus(b.plus(to[axis], before), spread.size(b, own[axis])),
        ];
        *window = Window { stride: 1, padding: Padding { ends, ..spread }, ..*window };
    }
    let taps = Axes { batch: 2, feature: 3, spatial: vec![0, 1] };
    let convolution =
        Convolution { axes: [axes.clone(), taps, axes], windows, groups: Groups::Features(1) };
    let factors = [x, tensors::reverse(b, kernel, &[0, 1])];
    Ok(vec![convolution.apply(b, factors, of, &widen_floats).ok_or(UNKNOWN_CHANNELS)?])
}

pub fn pool(l: &Layer<'_>) -> Lowered {
    let (b, of, lengths) = (l.b, l.float_type(l.inputs)?, l.integers("ksize"));
    require(
        lengths.iter().all(|it| (1..1 << 24).contains(it)),
        "Each of its `ksize` must be 1 or more.",
    )?;
    let x = l.ranked(0, lengths.len().max(1)..=lengths.len())?;
    let own = sizes(b, x);
    let windows = windows(l, &own, &lengths.into_iter().map(Count::from).collect_vec())?;
    if l.op.starts_with("Max") {
        let least = b.constant(float_attr(f64::NEG_INFINITY, of));
        return Ok(tensors::pool(b, &[x], &[least], &windows, &|b, most, x| {
            vec![b.apply("arith.maximumf", &[most[0], x[0]])]
        }));
    }
    let wide = sum_type(of);
    let sum = |x: Value| {
        tensors::pool(b, &[x], &[b.number(0, wide)], &windows, &|b, sum, x| {
            vec![b.add(sum[0], x[0])]
        })[0]
    };
    let sums = sum(if wide == of {
        x
    } else {
        each(b, &[x], wide, |b, x| widen_floats(b, 0, x[0], wide))
    });
    // The padding does not count toward a mean.
    let is_flat = |it: &Window| it.size.is(1) && it.padding.ends == Padding::none().ends;
    let reach =
        izip!(&windows, &own).map(|(window, &size)| if is_flat(window) { 1.into() } else { size });
    let counts = sum(tensors::fill(b, b.number(1, wide), &reach.collect_vec()));
    let (to, mut counts) = (sizes(b, sums), along(counts, 0..own.len(), own.len()));
    izip!(&mut counts.indices, &windows)
        .filter(|it| is_flat(it.1))
        .for_each(|it| *it.0 = Index::zero(own.len()));
    Ok(vec![tensors::map(b, &[along(sums, 0..own.len(), own.len()), counts], &to, of, |b, x| {
        let mean = b.apply("arith.divf", x);
        if wide == of { mean } else { b.convert("arith.truncf", mean, of) }
    })])
}
