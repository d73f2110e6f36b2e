//! Ops whose operands must agree in sizes that their types leave open.

use super::site::{
    Guards,
    Number::{self, Known, Of},
    axis_of, mixed,
};
use lowerdeck_mlir::{
    AffineExpr, AttributeExt, Op, Structured, TypeExt, TypeLike, Value, layout_of, ty,
};

/// All tensors and memrefs among the operands have one shape, but for the axis `free`.
pub fn alike(g: &mut Guards<'_, '_>, op: Op, free: Option<i64>) {
    let is_whole = |it: &Value| it.r#type().is_tensor() || it.r#type().is_buffer();
    let wholes = op.operands().into_iter().enumerate().filter(|(_, it)| is_whole(it));
    let shapes: Vec<_> = wholes.map(|(at, it)| (at, g.sizes(it))).collect();
    let Some(((first, expected), rest)) = shapes.split_first() else { return };
    for (other, sizes) in rest {
        let pairs = expected.iter().zip(sizes).enumerate();
        for (axis, (&x, &y)) in pairs.filter(|(axis, _)| free != Some(*axis as i64)) {
            g.demand_equal((&axis_of(axis, *first), x), (&axis_of(axis, *other), y));
        }
    }
}

/// Each index among the operands is a size.
pub fn not_negative(g: &mut Guards<'_, '_>, sizes: &[Value]) {
    for size in sizes.iter().map(|&size| Number::from(size)) {
        g.demand(g.at_most(Known(0), size), "is given the size {0}", &[size]);
    }
}

/// What the result's type says must be so of the operand.
pub fn cast(g: &mut Guards<'_, '_>, op: Op) {
    let (from, to) = (op.operand(0), op.result().r#type());
    let Some(shape) = to.shape() else { return };
    let is_ranked = from.r#type().shape().is_some();
    if !is_ranked {
        let name = if to.is_tensor() { "tensor.rank" } else { "memref.rank" };
        let (rank, said) = (Of(g.b.convert(name, from, ty("index"))), Known(shape.len() as i64));
        g.demand(g.equal(rank, said), "says that the rank is {1}, and it is {0}", &[rank, said]);
    }
    let own = g.sizes(from);
    for (axis, said) in shape.into_iter().enumerate() {
        let Some(said) = said else { continue };
        let size =
            own.get(axis).copied().unwrap_or_else(|| Of(g.b.dim(from, g.b.index(axis as u64))));
        g.demand_equal((&format!("axis {axis}"), size), ("the result's", Known(said as i64)));
    }
    let (Some(own), Some(said)) = (layout_of(from.r#type()), layout_of(to)) else { return };
    let is_new = |own: Option<i64>, said: Option<i64>| said.filter(|_| own.is_none());
    let strides = own.strides.iter().zip(&said.strides).map(|(&own, &said)| is_new(own, said));
    let (offset, strides) = (is_new(own.offset, said.offset), strides.collect::<Vec<_>>());
    if offset.is_none() && strides.iter().all(Option::is_none) {
        return;
    }
    let types = [vec![from.r#type().base_buffer()], vec![ty("index"); 1 + 2 * strides.len()]];
    let parts =
        g.b.op("memref.extract_strided_metadata", &[from], &types.concat()).build().results();
    let (sizes, steps) = parts[2..].split_at(strides.len());
    let is_empty = sizes.iter().fold(Known(0), |any, &it| g.or(any, g.equal(Of(it), Known(0))));
    if let Some(said) = offset.map(Known) {
        let holds = g.or(is_empty, g.equal(Of(parts[1]), said));
        g.demand(holds, "says that the offset is {1}, and it is {0}", &[Of(parts[1]), said]);
    }
    for (axis, said) in strides.into_iter().enumerate() {
        let Some(said) = said.map(Known) else { continue };
        // The stride of an axis with one element is never used.
        let is_unused = g.or(is_empty, g.equal(Of(sizes[axis]), Known(1)));
        let message = format!("says that the stride of axis {axis} is {{1}}, and it is {{0}}");
        g.demand(
            g.or(is_unused, g.equal(Of(steps[axis]), said)),
            &message,
            &[Of(steps[axis]), said],
        );
    }
}

pub fn expansion(g: &mut Guards<'_, '_>, op: Op) {
    let parts = mixed(op.integers("static_output_shape"), &op.operands()[1..]);
    let groups = op.attribute("reassociation").and_then(AttributeExt::as_array).unwrap_or_default();
    let mut parts = parts.into_iter();
    for (axis, (size, group)) in g.sizes(op.operand(0)).into_iter().zip(groups).enumerate() {
        let group = parts.by_ref().take(group.as_array().map_or(0, |it| it.len()));
        let product = group.fold(Known(1), |product, part| g.mul(product, part));
        g.demand_equal((&format!("axis {axis}"), size), ("the product of its parts", product));
    }
}

pub fn padding(g: &mut Guards<'_, '_>, op: Op) {
    let (segments, sizes) = (op.operand_segments(), g.sizes(op.operand(0)));
    let low = mixed(op.integers("static_low"), &segments[1]);
    let high = mixed(op.integers("static_high"), &segments[2]);
    for (axis, said) in op.result().r#type().shape().into_iter().flatten().enumerate() {
        let Some(said) = said else { continue };
        let padded = g.add(g.add(low[axis], sizes[axis]), high[axis]);
        g.demand_equal(
            (&format!("padded axis {axis}"), padded),
            ("the result's", Known(said as i64)),
        );
    }
}

/// The new sizes are in a tensor or a memref.
pub fn reshape(g: &mut Guards<'_, '_>, op: Op) {
    let (from, list) = (op.operand(0), op.operand(1));
    let (Some(_), Some(shape)) = (from.r#type().shape(), op.result().r#type().shape()) else {
        return;
    };
    let listed = |axis: u64| {
        let size = g.b.load(list, &[g.b.index(axis)]);
        Of(if size.r#type().is_index() { size } else { g.b.as_index(size) })
    };
    let sizes = shape.into_iter().zip(0..).map(|(size, axis)| match size {
        Some(size) => Known(size as i64),
        None => listed(axis),
    });
    let count = |sizes: Vec<Number>| sizes.into_iter().fold(Known(1), |all, it| g.mul(all, it));
    let (old, new) = (count(g.sizes(from)), count(sizes.collect()));
    g.demand_equal(("the operand's count of elements", old), ("the result's", new));
}

/// Each loop takes its length from the first axis that it runs along, and the others must fit.
pub fn loops(g: &mut Guards<'_, '_>, Structured { inputs, outputs, maps, loops }: Structured) {
    let operands = [inputs, outputs].concat();
    let is_dynamic = |it: &Value| it.r#type().shape().is_some_and(|shape| shape.contains(&None));
    if !operands.iter().any(is_dynamic) {
        return;
    }
    let mut lengths: Vec<Option<(String, Number)>> = vec![None; loops.len()];
    let mut compound = Vec::new();
    for (operand, (&shaped, map)) in operands.iter().zip(maps).enumerate() {
        for (axis, size) in g.sizes(shaped).into_iter().enumerate() {
            let (Ok(index), name) = (map.result(axis), axis_of(axis, operand)) else { continue };
            match index.is_dim().then(|| &mut lengths[index.dim_position()]) {
                Some(Some((first, length))) => g.demand_equal((first, *length), (&name, size)),
                Some(length) => *length = Some((name, size)),
                None => compound.push((index, name, size)),
            }
        }
    }
    let lengths = lengths.into_iter().map(|length| Some(length?.1)).collect::<Option<Vec<_>>>();
    let Some(lengths) = lengths.filter(|_| !compound.is_empty()) else { return };
    let is_empty = lengths.iter().fold(Known(0), |any, &it| g.or(any, g.equal(it, Known(0))));
    for (index, name, size) in compound {
        let Some([low, high]) = range(g, index, &lengths) else { continue };
        let message = format!("is out of bounds: indices {{0}} to {{1}} of {{2}} on {name}");
        let is_inside = g.and(g.within(low, size), g.within(high, size));
        g.demand(g.or(is_empty, is_inside), &message, &[low, high, size]);
    }
}

/// The least and the greatest value of a linear index.
fn range(
    g: &Guards<'_, '_>,
    index: AffineExpr<'static>,
    lengths: &[Number],
) -> Option<[Number; 2]> {
    if index.is_dim() {
        Some([Known(0), g.add(lengths[index.dim_position()], Known(-1))])
    } else if index.is_constant() {
        Some([Known(index.constant_value()); 2])
    } else if index.is_add() {
        let (x, y) = (range(g, index.lhs(), lengths)?, range(g, index.rhs(), lengths)?);
        Some([0, 1].map(|end| g.add(x[end], y[end])))
    } else if index.is_mul() && index.rhs().is_constant() {
        let factor = index.rhs().constant_value();
        let [low, high] = range(g, index.lhs(), lengths)?.map(|end| g.mul(end, Known(factor)));
        Some(if factor < 0 { [high, low] } else { [low, high] })
    } else {
        None
    }
}

/// A loop that does not count up may never end.
pub fn step(g: &mut Guards<'_, '_>, op: Op) {
    let step = op.operand(2);
    if step.r#type().is_index() && step.constant_integer().is_none_or(|step| step < 1) {
        let is_empty = g.at_most(op.operand(1).into(), op.operand(0).into());
        let holds = g.or(is_empty, g.at_most(Known(1), step.into()));
        g.demand(holds, "has the step {0}, which must be positive", &[step.into()]);
    }
}
