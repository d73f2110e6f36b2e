//! The nodes that tell a shape, or give their input another.

use super::layer::{Layer, Lowered, axis_among, require};
use itertools::{Itertools, izip};
use lowerdeck_mlir::Value;
use lowerdeck_runtime::BAD_SHAPES;
use lowerdeck_tensors::{
    self as tensors, Count, Counting, element, list, only, rank, read, require_equal, sizes,
    tabulate,
};

pub fn shape(l: &Layer<'_>) -> Lowered {
    let (b, own, of) = (l.b, sizes(l.b, l.inputs[0]), l.index_type("out_type", "i32")?);
    let count = Count::from(own.len() as i64);
    Ok(vec![match l.op {
        "Shape" if own.is_empty() => tensors::empty(b, &[count], of),
        "Shape" => list(b, &own, &[count], of),
        "Size" => list(b, &[b.product(own)], &[], of),
        _ => list(b, &[count], &[], of),
    }])
}

pub fn reshape(l: &Layer<'_>) -> Lowered {
    let message = "a reshape must keep the number of elements";
    let to = tensors::complete(l.b, &sizes(l.b, l.inputs[0]), &l.list(1)?, message)?;
    Ok(vec![tensors::reshape(l.b, l.inputs[0], &to)])
}

pub fn squeeze(l: &Layer<'_>) -> Lowered {
    let own = sizes(l.b, l.inputs[0]);
    let mut axes: Vec<_> =
        l.integers("squeeze_dims").into_iter().map(|it| axis_among(it, own.len())).try_collect()?;
    if axes.is_empty() {
        let sentence = "With no `squeeze_dims`, its rank would depend on a size that is not known.";
        require(own.iter().all(|it| it.known().is_some()), sentence)?;
        axes = own.iter().positions(|it| it.is(1)).collect();
    }
    axes.iter().try_for_each(|&at| {
        require_equal(l.b, own[at], 1.into(), "a squeezed axis must have size 1")
    })?;
    let to = (0..own.len()).filter(|at| !axes.contains(at)).map(|at| own[at]).collect_vec();
    Ok(vec![tensors::reshape(l.b, l.inputs[0], &to)])
}

pub fn with_axis(l: &Layer<'_>, x: Value, axis: usize) -> Value {
    let mut to = sizes(l.b, x);
    to.insert(axis, 1.into());
    tensors::reshape(l.b, x, &to)
}

pub fn expand(l: &Layer<'_>) -> Lowered {
    Ok(vec![with_axis(l, l.inputs[0], l.axis(1, rank(l.inputs[0]) + 1)?)])
}

pub fn transpose(l: &Layer<'_>) -> Lowered {
    let (x, count) = (l.inputs[0], rank(l.inputs[0]));
    let order = l.axes(1, count)?;
    require(order.iter().copied().sorted().eq(0..count), "Its order must name each axis once.")?;
    Ok(vec![tensors::transpose(l.b, x, &order)])
}

pub fn reverse(l: &Layer<'_>) -> Lowered {
    Ok(vec![tensors::reverse(l.b, l.inputs[0], &l.axes(1, rank(l.inputs[0]))?)])
}

pub fn fill(l: &Layer<'_>) -> Lowered {
    let to = l.sizes_from(0)?;
    Ok(vec![tensors::fill(l.b, only(l.b, l.ranked(1, 0..=0)?), &to)])
}

pub fn broadcast(l: &Layer<'_>) -> Lowered {
    let (b, to) = (l.b, l.sizes_from(1)?);
    let x = l.ranked(0, 0..=to.len())?;
    let common = tensors::common_sizes(b, &[sizes(b, x), to.clone()], BAD_SHAPES)?;
    izip!(common, &to)
        .try_for_each(|(found, &wanted)| require_equal(b, found, wanted, BAD_SHAPES))?;
    Ok(vec![tensors::broadcast(b, x, &(to.len() - rank(x)..to.len()).collect_vec(), &to)])
}

pub fn tile(l: &Layer<'_>) -> Lowered {
    let (b, times) = (l.b, l.sizes_from(1)?);
    let x = l.ranked(0, times.len()..=times.len())?;
    let own = sizes(b, x);
    let apart = izip!(&times, &own).flat_map(|(&times, &size)| [times, size]).collect_vec();
    let copies =
        tensors::broadcast(b, x, &(0..own.len()).map(|at| 2 * at + 1).collect_vec(), &apart);
    Ok(vec![tensors::reshape(
        b,
        copies,
        &izip!(times, own).map(|(times, size)| b.times(times, size)).collect_vec(),
    )])
}

pub fn range(l: &Layer<'_>) -> Lowered {
    let (b, of) = (l.b, l.element_of(l.inputs)?);
    let (&[start], &[end], &[step]) = (&l.list(0)?[..], &l.list(1)?[..], &l.constants(2)?[..])
    else {
        return Err("Its inputs must be single integers.".into());
    };
    require(step != 0, "Its step is zero.")?;
    let (low, high) = if step > 0 { (start, end) } else { (end, start) };
    l.require_order(low, high, "a range's step leads away from its end")?;
    let count = b.quotient_up(b.minus(high, low), step.saturating_abs().into());
    let item = |b: lowerdeck_mlir::Builder, at: Count| b.plus(start, b.times(at, step.into()));
    Ok(vec![match count.known() {
        Some(length @ 1..=16) => {
            list(b, &(0..length).map(|at| item(b, at.into())).collect_vec(), &[count], of)
        }
        _ => tabulate(b, &[count], of, |b, at| b.index_cast(item(b, at[0]).value(b), of)),
    }])
}

/// The two halves of a dilated convolution, as TensorFlow spells one.
pub fn move_blocks(l: &Layer<'_>) -> Lowered {
    let (b, blocks, ends) =
        (l.b, l.constants(1)?, tensors::listed(l.inputs[2]).unwrap_or_default());
    let (x, count) = (l.ranked(0, blocks.len() + 1..=usize::MAX)?, blocks.len());
    require(
        blocks.iter().all(|it| (1..1 << 16).contains(it)) && ends.len() == 2 * count,
        "It takes a block size and two ends for each axis.",
    )?;
    let (blocks, to_batch) =
        (blocks.into_iter().map(Count::from).collect_vec(), l.op == "SpaceToBatchND");
    let mut paddings = vec![tensors::Padding::none(); rank(x)];
    for (padding, ends) in izip!(&mut paddings[1..], ends.chunks(2)) {
        padding.ends =
            [ends[0], ends[1]].map(|it| if to_batch { it } else { b.minus(0.into(), it) });
    }
    let pad = |x| tensors::pad(b, x, tensors::zero(b, element(x)), &paddings);
    let x = if to_batch { pad(x) } else { x };
    let (own, all) = (sizes(b, x), b.product(blocks.iter().copied()));
    let divided = |size: Count, by: Count| {
        require_equal(
            b,
            b.remainder(size, by),
            0.into(),
            "a size must be a multiple of its block's",
        )
        .map(|()| b.quotient(size, by))
    };
    let (batch, spatial, rest) = (own[0], &own[1..=count], &own[count + 1..]);
    // Blocks first, as in the batch, against each block after its own axis, as in space.
    let order = (0..count).map(|at| 2 + 2 * at).chain([0]).chain((0..count).map(|at| 1 + 2 * at));
    let order = order.chain(2 * count + 1..own.len() + count).collect_vec();
    Ok(vec![if to_batch {
        let coarse: Vec<_> =
            izip!(spatial, &blocks).map(|(&size, &by)| divided(size, by)).try_collect()?;
        let apart =
            [batch].into_iter().chain(coarse.iter().copied().interleave(blocks)).collect_vec();
        let moved = tensors::transpose(b, tensors::reshape(b, x, &[&apart, rest].concat()), &order);
        tensors::reshape(b, moved, &[&[b.times(all, batch)], &coarse[..], rest].concat())
    } else {
        let batch = divided(batch, all)?;
        let apart = tensors::reshape(b, x, &[&blocks, &[batch][..], spatial, rest].concat());
        let moved = tensors::transpose(
            b,
            apart,
            &(0..order.len()).sorted_by_key(|&at| order[at]).collect_vec(),
        );
        let fine = izip!(spatial, &blocks).map(|(&size, &by)| b.times(size, by)).collect_vec();
        pad(tensors::reshape(b, moved, &[&[batch], &fine[..], rest].concat()))
    }])
}

/// Zeroes all but a band round each matrix's diagonal. A negative width keeps a whole side.
pub fn band(l: &Layer<'_>) -> Lowered {
    let (x, widths) = (l.ranked(0, 2..=usize::MAX)?, [l.list(1)?, l.list(2)?].concat());
    require(widths.len() == 2, "Its widths must be single integers.")?;
    Ok(vec![tabulate(l.b, &sizes(l.b, x), element(x), |b, at| {
        let [row, column] = [at[at.len() - 2], at[at.len() - 1]];
        let is_within =
            izip!([b.minus(row, column), b.minus(column, row)], widths).map(|(off, width)| {
                b.or(
                    b.compare_with("slt", width.value(b), 0),
                    b.compare("sle", off.value(b), width.value(b)),
                )
            });
        b.select(
            is_within.fold(b.boolean(true), |all, it| b.and(all, it)),
            read(b, x, at),
            tensors::zero(b, element(x)),
        )
    })])
}
