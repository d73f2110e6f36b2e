//! Upstream lowers a `vector.contract` of another kind than `add` only in the shape of a matmul.

use super::{
    fault::{Fault, VECTOR_LOWERINGS, rewrite},
    reductions::{is_of_kind, reduce, repeat, sizes, with_its_mask},
};
use itertools::Itertools;
use lowerdeck_mlir::{
    AttributeExt, Builder, Op, Pass, Type, TypeExt, TypeLike, Value, integers_attr,
};
use std::collections::BTreeMap;

pub const FAULT: Fault = Fault {
    mark: "<contract-kind>",
    spoils,
    culprits: VECTOR_LOWERINGS,
    way: "avoid-contract-kind",
    pass: Some(Pass {
        name: "avoid-contract-kind",
        summary: "Spell out a vector.contract that does not add, as products and a reduction",
        options: &[],
        run: |module, _| rewrite(module, spoils, avoid),
    }),
};

fn spoils(op: Op) -> bool {
    op.name() == "vector.contract"
        && !is_of_kind(op, "add")
        && op.operands().iter().all(|operand| !operand.r#type().is_scalable())
}

fn avoid(op: Op) {
    let (whole, mask) = with_its_mask(op);
    let (b, loops, element) = (Builder::before(whole), loops(op), op.result().r#type().element());
    let lengths = (0..2).flat_map(|at| loops[at].iter().copied().zip(sizes(op.operand(at))));
    let lengths: BTreeMap<usize, u64> = lengths.collect();
    // The result's loops come first, and those that are reduced last.
    let order = loops[2].iter().chain(lengths.keys()).copied().unique().collect_vec();

    let spread = |vector: Value, own: &[usize]| {
        let missing = order.iter().copied().filter(|it| !own.contains(it)).collect_vec();
        let shape = |loops: &[usize]| loops.iter().map(|it| lengths[it]).collect_vec();
        let (vector, has) = (repeat(b, vector, &shape(&missing)), [&missing[..], own].concat());
        let place = |wanted| has.iter().position(|it| it == wanted).map(|at| at as i64);
        let of = Type::vector(&shape(&order), vector.r#type().element());
        let permutation = integers_attr(&order.iter().map(place).collect_vec());
        b.op("vector.transpose", &[vector], &[of]).attr("permutation", permutation).value()
    };
    let [widen, multiply] = match element.is_float() {
        true => ["arith.extf", "arith.mulf"],
        false => ["arith.extsi", "arith.muli"],
    };
    let factors = [0, 1].map(|at| {
        let factor = spread(op.operand(at), &loops[at]);
        let wide = factor.r#type().with_element(element);
        if wide == factor.r#type() { factor } else { b.convert(widen, factor, wide) }
    });
    let mask = mask.map(|mask| spread(mask, &lengths.keys().copied().collect_vec()));
    let operands = [b.apply(multiply, &factors), op.operand(2)];
    whole.replace(&[reduce(b, op, operands, loops[2].len()..order.len(), mask)]);
}

/// For each operand, the loop that each of its axes goes with.
fn loops(op: Op) -> Vec<Vec<usize>> {
    let maps = op.attribute("indexing_maps").and_then(AttributeExt::as_array).into_iter().flatten();
    let maps = maps.filter_map(AttributeExt::as_affine_map);
    maps.map(|map| {
        (0..map.result_count()).flat_map(|at| map.result(at)).map(|it| it.dim_position()).collect()
    })
    .collect()
}
