//! The nodes that take parts of tensors, or join them.

use super::{
    layer::{Layer, Lowered, axis_among, require},
    shapes::with_axis,
};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Value, ty};
use lowerdeck_runtime::BAD_SHAPES;
use lowerdeck_tensors::{
    self as tensors, Count, Counting, Cut, Padding, dynamic, element, list, listed, only, rank,
    read, require_equal, sizes, tabulate, with, zero,
};

fn joined(l: &Layer<'_>, parts: &[Value], axis: usize) -> Lowered {
    l.element_of(parts)?;
    require(parts.iter().map(|&it| rank(it)).all_equal(), "Its inputs must have one rank.")?;
    let first = sizes(l.b, parts[0]);
    for &part in &parts[1..] {
        let others = izip!(sizes(l.b, part), &first).enumerate().filter(|it| it.0 != axis);
        others
            .map(|it| it.1)
            .try_for_each(|(own, &first)| require_equal(l.b, own, first, BAD_SHAPES))?;
    }
    Ok(vec![tensors::concatenate(l.b, parts, axis)])
}

pub fn concatenate(l: &Layer<'_>) -> Lowered {
    let last = l.inputs.len() - 1;
    joined(l, &l.inputs[..last], l.axis(last, rank(l.inputs[0]))?)
}

pub fn pack(l: &Layer<'_>) -> Lowered {
    let axis = axis_among(l.integer("axis", 0), rank(l.inputs[0]) + 1)?;
    require(l.inputs.iter().map(|&it| rank(it)).all_equal(), "Its inputs must have one rank.")?;
    joined(l, &l.inputs.iter().map(|&it| with_axis(l, it, axis)).collect_vec(), axis)
}

pub fn split(l: &Layer<'_>) -> Lowered {
    let (b, x) = (l.b, l.inputs[usize::from(l.op == "Split")]);
    let axis = match l.op {
        "Unpack" => axis_among(l.integer("axis", 0), rank(x))?,
        "Split" => l.axis(0, rank(x))?,
        _ => l.axis(2, rank(x))?,
    };
    let (own, count) = (sizes(b, x), l.integer("num_split", l.integer("num", 0)));
    require((1..=10_000).contains(&count), "It must have from 1 to 10,000 outputs.")?;
    let mut lengths = match l.op {
        "Unpack" => vec![1.into(); count as usize],
        "Split" => vec![b.quotient(own[axis], count.into()); count as usize],
        _ => l.list(1)?,
    };
    let sum = |all: &[Count]| all.iter().fold(0.into(), |sum, &it| b.plus(sum, it));
    if let Some(open) = lengths.iter().position(|it| it.is(-1)) {
        lengths[open] = b.minus(own[axis], sum(&with(&lengths, open, 0.into())));
    }
    lengths.iter().try_for_each(|&it| l.require_order(0.into(), it, "a size is below zero"))?;
    require_equal(b, sum(&lengths), own[axis], "the parts must make up the axis")?;
    let (whole, mut start) = (own.iter().copied().map(Cut::all).collect_vec(), 0.into());
    let part = |length: Count| {
        let part = tensors::slice(b, x, &with(&whole, axis, Cut::new(start, length)));
        start = b.plus(start, length);
        if l.op == "Unpack" {
            tensors::reshape(b, part, &[&own[..axis], &own[axis + 1..]].concat())
        } else {
            part
        }
    };
    Ok(lengths.into_iter().map(part).collect())
}

pub fn slice(l: &Layer<'_>) -> Lowered {
    let (b, starts, lengths) = (l.b, l.sizes_from(1)?, l.list(2)?);
    let x = l.ranked(0, starts.len().max(lengths.len())..=starts.len().min(lengths.len()))?;
    let cut = |(start, length, size): (Count, Count, Count)| {
        let length = if length.is(-1) { b.minus(size, start) } else { length };
        l.require_order(0.into(), length, "a size is below zero")?;
        l.require_order(b.plus(start, length), size, "a slice ends past its axis")
            .map(|()| Cut::new(start, length))
    };
    Ok(vec![tensors::slice(
        b,
        x,
        &izip!(starts, lengths, sizes(b, x)).map(cut).collect::<Lowered<Vec<_>>>()?,
    )])
}

/// An index that counts from the end if it is negative.
fn wrapped(b: Builder, index: Count, size: Count) -> Count {
    match index.known() {
        Some(0..) => index,
        Some(_) => b.plus(index, size),
        None => dynamic(b.select(
            b.compare_with("slt", index.value(b), 0),
            b.plus(index, size).value(b),
            index.value(b),
        )),
    }
}

/// As Python's `x[a:b:c, ..., None, i]`, where bit `n` of each mask is about item `n`.
pub fn strided_slice(l: &Layer<'_>) -> Lowered {
    let (b, x, starts, ends, steps) = (l.b, l.inputs[0], l.list(1)?, l.list(2)?, l.constants(3)?);
    let is_sound =
        [ends.len(), steps.len()] == [starts.len(); 2] && starts.len() < 63 && !steps.contains(&0);
    require(is_sound, "Its three lists must have one length, and no stride may be zero.")?;
    let has = |mask: &str, item: usize| l.integer(&format!("{mask}_mask"), 0) >> item & 1 == 1;
    let (own, items) = (sizes(b, x), 0..starts.len());
    let named = items.clone().filter(|&it| !has("ellipsis", it) && !has("new_axis", it)).count();
    let spare =
        own.len().checked_sub(named).ok_or("It has more indices than its input has axes.")?;
    require(items.clone().filter(|&it| has("ellipsis", it)).count() <= 1, "It has two ellipses.")?;

    let (mut cuts, mut to, mut reversed) = (Vec::<Cut>::new(), Vec::new(), Vec::new());
    for item in items {
        let rest = &own[cuts.len()..];
        if has("ellipsis", item) {
            to.extend(&rest[..spare]);
            cuts.extend(rest[..spare].iter().copied().map(Cut::all));
        } else if has("new_axis", item) {
            to.push(1.into());
        } else if has("shrink_axis", item) {
            let at = wrapped(b, starts[item], rest[0]);
            l.require_order(0.into(), at, "an index lies outside its axis")?;
            l.require_order(b.plus(at, 1.into()), rest[0], "an index lies outside its axis")?;
            cuts.push(Cut::new(at, 1.into()));
        } else {
            let (size, step) = (rest[0], Count::from(steps[item].saturating_abs()));
            // Going backward, both ends are taken as the places after them.
            let (back, given) =
                (i64::from(steps[item] < 0), [("begin", starts[item]), ("end", ends[item])]);
            let [first, second] = given.map(|(mask, at)| {
                (!has(mask, item)).then(|| {
                    b.least(b.most(b.plus(wrapped(b, at, size), back.into()), 0.into()), size)
                })
            });
            let (low, high) = if back == 1 { (second, first) } else { (first, second) };
            let reach = match (low, high) {
                (None, _) => high.unwrap_or(size),
                (Some(low), _) => b.most(b.minus(high.unwrap_or(size), low), 0.into()),
            };
            let length = b.quotient_up(reach, step);
            let mut start = low.unwrap_or(0.into());
            if back == 1 {
                let span = b.times(b.most(b.minus(length, 1.into()), 0.into()), step);
                start = b.most(b.minus(b.minus(high.unwrap_or(size), 1.into()), span), 0.into());
                reversed.push(cuts.len());
            }
            to.push(length);
            cuts.push(Cut { start, size: length, step });
        }
    }
    to.extend(&own[cuts.len()..]);
    cuts.extend(own[cuts.len()..].iter().copied().map(Cut::all));
    let part = tensors::slice(b, x, &cuts);
    let part = if reversed.is_empty() { part } else { tensors::reverse(b, part, &reversed) };
    Ok(vec![tensors::reshape(b, part, &to)])
}

pub fn pad(l: &Layer<'_>) -> Lowered {
    let (b, x) = (l.b, l.inputs[0]);
    let ends = listed(l.inputs[1]).filter(|it| it.len() == 2 * rank(x));
    let ends = ends.ok_or("Its paddings must be two constants or sizes for each axis.")?;
    ends.iter().try_for_each(|&it| l.require_order(0.into(), it, "a padding is below zero"))?;
    let paddings = ends.chunks(2).map(|it| Padding::of_ends([it[0], it[1]])).collect_vec();
    if l.op != "MirrorPad" {
        let scalar = match l.inputs.get(2) {
            Some(&given) => {
                l.element_of(&[x, given]).and(l.ranked(2, 0..=0)).map(|it| only(b, it))?
            }
            None => zero(b, element(x)),
        };
        return Ok(vec![tensors::pad(b, x, scalar, &paddings)]);
    }
    // Whether the mirror shows the element at the edge again.
    let (own, again) = (sizes(b, x), i64::from(l.text("mode") == "SYMMETRIC"));
    for (ends, &size) in izip!(ends.chunks(2), &own) {
        let most = b.most(b.plus(size, (again - 1).into()), 0.into());
        l.require_order(
            b.most(ends[0], ends[1]),
            most,
            "a mirrored padding is longer than its axis",
        )?;
    }
    let to = izip!(&paddings, &own).map(|(it, &size)| it.size(b, size)).collect_vec();
    Ok(vec![tabulate(b, &to, element(x), |b, at| {
        let from = izip!(at, &paddings, &own).map(|(&at, padding, &size)| {
            let at = b.minus(at, padding.ends[0]);
            let at = b.most(at, b.minus((-again).into(), at));
            b.least(at, b.minus(b.plus(b.times(size, 2.into()), (again - 2).into()), at))
        });
        read(b, x, &from.collect_vec())
    })])
}

fn indices(l: &Layer<'_>, input: usize) -> Lowered<Value> {
    let x = l.inputs[input];
    require([ty("i32"), ty("i64")].contains(&element(x)), "Its indices must be i32 or i64.")
        .map(|()| x)
}

/// The run fails unless it lies within the axis, as on TensorFlow's CPU.
fn checked(b: Builder, index: Value, size: Count) -> Count {
    let index = b.as_index(index);
    b.assert(b.compare("ult", index, size.value(b)), "a gathered index lies outside its axis");
    dynamic(index)
}

pub fn gather(l: &Layer<'_>) -> Lowered {
    let (b, x, chosen) = (l.b, l.ranked(0, 1..=usize::MAX)?, indices(l, 1)?);
    let axis = if l.inputs.len() == 3 { l.axis(2, rank(x))? } else { 0 };
    let batches = axis_among(
        l.integer("batch_dims", 0),
        rank(chosen) + usize::from(l.integer("batch_dims", 0) >= 0),
    )?;
    require(batches <= axis, "Its `batch_dims` must not pass its axis.")?;
    let (own, theirs) = (sizes(b, x), sizes(b, chosen));
    (0..batches).try_for_each(|at| require_equal(b, own[at], theirs[at], BAD_SHAPES))?;
    let to = [&own[..axis], &theirs[batches..], &own[axis + 1..]].concat();
    if let (Some(items), Ok(places), 1) = (listed(x), l.constants(1), own.len())
        && let Some(items) = places
            .iter()
            .map(|&at| items.get(usize::try_from(at).ok()?).copied())
            .collect::<Option<Vec<_>>>()
        && !items.is_empty()
    {
        return Ok(vec![list(b, &items, &to, element(x))]);
    }
    Ok(vec![tabulate(b, &to, element(x), |b, at| {
        let (within, after) = at[axis..].split_at(theirs.len() - batches);
        let index = checked(b, read(b, chosen, &[&at[..batches], within].concat()), own[axis]);
        read(b, x, &[&at[..axis], &[index], after].concat())
    })])
}

pub fn gather_nd(l: &Layer<'_>) -> Lowered {
    let (b, x, chosen) = (l.b, l.inputs[0], indices(l, 1)?);
    let (own, mut theirs) = (sizes(b, x), sizes(b, chosen));
    let depth =
        theirs.pop().and_then(Count::known).map(|it| it as usize).filter(|&it| it <= own.len());
    let depth = depth
        .ok_or("The last size of its indices must be known, and no more than its input's rank.")?;
    Ok(vec![tabulate(b, &[&theirs, &own[depth..]].concat(), element(x), |b, at| {
        let (which, within) = at.split_at(theirs.len());
        let index = |axis: usize| {
            checked(b, read(b, chosen, &[which, &[(axis as i64).into()]].concat()), own[axis])
        };
        read(b, x, &[&(0..depth).map(index).collect_vec(), within].concat())
    })])
}

pub fn one_hot(l: &Layer<'_>) -> Lowered {
    let (chosen, of) = (indices(l, 0)?, l.element_of(&l.inputs[2..])?);
    let (axis, mut to) = (axis_among(l.integer("axis", -1), rank(chosen) + 1)?, sizes(l.b, chosen));
    to.insert(axis, l.ranked(1, 0..=0).and(l.sizes_from(1))?[0]);
    let [on, off] = [only(l.b, l.ranked(2, 0..=0)?), only(l.b, l.ranked(3, 0..=0)?)];
    let chosen = tensors::along(chosen, (0..to.len()).filter(|&it| it != axis), to.len());
    Ok(vec![tensors::map(l.b, &[chosen], &to, of, |b, x| {
        b.select(b.compare("eq", b.as_index(x[0]), b.loop_index(axis)), on, off)
    })])
}
