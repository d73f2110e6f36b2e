//! Reductions, and the normalizations that are made of them.

use super::layer::{Layer, Lowered, require};
use itertools::Itertools;
use lowerdeck_mlir::{AttributeExt, Builder, Type, TypeExt, TypeLike, Value, attr, float_attr, ty};
use lowerdeck_tensors::{
    self as tensors, Count, Counting, along, each, list, listed, map, rank, require_equal, sizes,
    sum_type, widen_floats,
};

/// The op that joins two elements, and what it starts from.
fn monoid(b: Builder, op: &str, of: Type) -> (&'static str, Value) {
    let (float, half) =
        (|it| b.constant(float_attr(it, of)), 1i128 << (of.bits().unwrap_or(64) - 1));
    match (op, of.is_float()) {
        ("Max", true) => ("arith.maximumf", float(f64::NEG_INFINITY)),
        ("Min", true) => ("arith.minimumf", float(f64::INFINITY)),
        ("Max", false) => ("arith.maxsi", b.number(-half, of)),
        ("Min", false) => ("arith.minsi", b.number(half - 1, of)),
        ("Prod", true) => ("arith.mulf", float(1.0)),
        ("Prod", false) => ("arith.muli", b.number(1, of)),
        ("All", _) => ("arith.andi", b.boolean(true)),
        ("Any", _) => ("arith.ori", b.boolean(false)),
        (_, true) => ("arith.addf", float(0.0)),
        (_, false) => ("arith.addi", b.number(0, of)),
    }
}

/// Narrow floats come out as `f32`.
fn folded(b: Builder, op: &str, x: Value, axes: &[usize]) -> Value {
    let wide = sum_type(tensors::element(x));
    let (name, start) = monoid(b, op, wide);
    let combine = &|b: Builder, total: &[Value], x: &[Value]| {
        vec![b.apply(name, &[total[0], widen_floats(b, 0, x[0], wide)])]
    };
    tensors::reduce(b, &[x], &[start], axes, combine)[0]
}

fn narrowed(b: Builder, x: Value, to: Type) -> Value {
    if x.r#type() == to { x } else { b.convert("arith.truncf", x, to) }
}

fn real_type(l: &Layer<'_>) -> Lowered<Type> {
    let of = l.number_type(&l.inputs[..1])?;
    require(!of.is_complex(), "It has no kernel for complex numbers.").map(|()| of)
}

pub fn reduce(l: &Layer<'_>) -> Lowered {
    let (b, x) = (l.b, l.inputs[0]);
    let of = match l.op {
        "All" | "Any" => {
            require(tensors::element(x) == ty("i1"), "It takes booleans.").map(|()| ty("i1"))?
        }
        _ => real_type(l)?,
    };
    let (own, axes) = (sizes(b, x), l.axes(1, rank(x))?.into_iter().unique().collect_vec());
    let kept = |at: usize| {
        if axes.contains(&at) { l.flag("keep_dims").then(|| 1.into()) } else { Some(own[at]) }
    };
    let to = (0..own.len()).filter_map(kept).collect_vec();
    let fits = |items: &Vec<Count>| {
        items.iter().try_fold(1i64, |all, it| all.checked_mul(it.guess)).is_some()
    };
    if let Some(items) =
        listed(x).filter(|it| l.op == "Prod" && own.len() == 1 && axes.len() == 1 && fits(it))
    {
        return Ok(vec![list(b, &[b.product(items)], &to, of)]);
    }
    let mut totals = folded(b, l.op, x, &axes);
    if l.op == "Mean" || sum_type(of) != of {
        let count =
            if l.op == "Mean" { b.product(axes.iter().map(|&at| own[at])) } else { 1.into() };
        let divisor = b.index_cast(
            (if of.is_float() { count } else { b.most(count, 1.into()) }).value(b),
            ty("i64"),
        );
        totals = each(b, &[totals], of, |b, x| match of.is_float() {
            true => narrowed(
                b,
                b.apply("arith.divf", &[x[0], b.convert("arith.sitofp", divisor, x[0].r#type())]),
                of,
            ),
            false if of == ty("i64") => b.apply("arith.divsi", &[x[0], divisor]),
            false => {
                let mean =
                    b.apply("arith.divsi", &[b.convert("arith.extsi", x[0], ty("i64")), divisor]);
                b.convert("arith.trunci", mean, of)
            }
        });
    }
    Ok(vec![tensors::reshape(b, totals, &to)])
}

/// The first of equal elements wins.
pub fn find_extreme(l: &Layer<'_>) -> Lowered {
    let (b, x, of, index) = (l.b, l.inputs[0], real_type(l)?, l.index_type("output_type", "i64")?);
    let (axis, wants_most) = (l.axis(1, rank(x))?, l.op == "ArgMax");
    l.require_order(1.into(), tensors::size(b, x, axis), "an empty axis has no extreme")?;
    let starts = [monoid(b, &l.op[3..], of).1, b.number(0, index)];
    let predicate = format!(
        "{}{}",
        if of.is_float() { "o" } else { "s" },
        if wants_most { "gt" } else { "lt" }
    );
    let found = tensors::reduce(b, &[x], &starts, &[axis], &|b, best, element| {
        let (wins, place) = (b.compare(&predicate, element[0], best[0]), b.loop_index(rank(x) - 1));
        vec![
            b.select(wins, element[0], best[0]),
            b.select(wins, b.index_cast(place, index), best[1]),
        ]
    });
    Ok(vec![found[1]])
}

pub fn cumulate(l: &Layer<'_>) -> Lowered {
    let (b, x) = (l.b, l.inputs[0]);
    let (name, start) = monoid(b, if l.op == "Cumprod" { "Prod" } else { "Sum" }, real_type(l)?);
    let way = (l.axis(1, rank(x))?, l.flag("reverse"));
    // The second total is the first as it was one element earlier.
    let totals = tensors::scan(b, &[x], &[start; 2], way, &|b, totals, x| {
        vec![b.apply(name, &[totals[0], x[0]]), totals[0]]
    });
    Ok(vec![totals[usize::from(l.flag("exclusive"))]])
}

pub fn softmax(l: &Layer<'_>) -> Lowered {
    let (b, x, of) = (l.b, l.ranked(0, 1..=usize::MAX)?, l.float_type(l.inputs)?);
    let (own, count, wide) = (sizes(b, x), rank(x), sum_type(of));
    let by_row = |x: Value, row: Value, of: Type, body: &dyn Fn(Builder, &[Value]) -> Value| {
        map(b, &[along(x, 0..count, count), along(row, 0..count - 1, count)], &own, of, body)
    };
    let shifted = by_row(x, folded(b, "Max", x, &[count - 1]), wide, &|b, x| {
        b.apply("arith.subf", &[widen_floats(b, 0, x[0], wide), x[1]])
    });
    let powers = each(b, &[shifted], wide, |b, x| b.apply("math.exp", x));
    let sums = folded(b, "Sum", powers, &[count - 1]);
    Ok(vec![match l.op {
        "Softmax" => by_row(powers, sums, of, &|b, x| narrowed(b, b.apply("arith.divf", x), of)),
        _ => {
            let logs = each(b, &[sums], wide, |b, x| b.apply("math.log", x));
            by_row(shifted, logs, of, &|b, x| narrowed(b, b.apply("arith.subf", x), of))
        }
    }])
}

/// `body` gets an element, and its channel's element of each other input.
fn by_channel(l: &Layer<'_>, body: impl FnOnce(Builder, &[Value]) -> Value) -> Lowered<Value> {
    let (b, x) = (l.b, l.ranked(0, 2..=usize::MAX)?);
    let (own, axis) = (sizes(b, x), l.channels(rank(x))?);
    let mut inputs = vec![along(x, 0..own.len(), own.len())];
    for at in 1..l.inputs.len() {
        require_equal(
            b,
            sizes(b, l.ranked(at, 1..=1)?)[0],
            own[axis],
            "there must be one number for each channel",
        )?;
        inputs.push(along(l.inputs[at], [axis], own.len()));
    }
    Ok(map(b, &inputs, &own, tensors::element(x), body))
}

pub fn add_bias(l: &Layer<'_>) -> Lowered {
    l.element_of(l.inputs).and(real_type(l))?;
    Ok(vec![by_channel(l, |b, x| b.add(x[0], x[1]))?])
}

pub fn normalize_batch(l: &Layer<'_>) -> Lowered {
    let sentence = "It has a kernel only for `is_training = false`, as in a frozen graph.";
    require(l.attributes.get("is_training") == Some(&attr("false")), sentence)?;
    let (of, wide) = (l.float_type(&l.inputs[..1])?, l.float_type(&l.inputs[1..])?);
    require(sum_type(of) == wide, "Its statistics must be f32, or f64 for an input of f64.")?;
    let epsilon = l.attributes.get("epsilon").and_then(|it| it.as_float()).unwrap_or(1e-4);
    let y = by_channel(l, |b, x| {
        let spread = b.apply("math.sqrt", &[b.add(x[4], b.constant(float_attr(epsilon, wide)))]);
        let centred = b.apply("arith.subf", &[widen_floats(b, 0, x[0], wide), x[3]]);
        narrowed(
            b,
            b.add(b.apply("arith.mulf", &[centred, b.apply("arith.divf", &[x[1], spread])]), x[2]),
            of,
        )
    })?;
    let (mean, variance) = (l.inputs[3], l.inputs[4]);
    Ok(vec![y, mean, variance, mean, variance])
}
