//! A node that has tf ops: each of those becomes a `linalg.generic` that broadcasts.

use super::layer::{Lowered, require};
use crate::{
    passes::{
        tf_to_linalg::{Setting, compute, rule_of},
        tfg_to_tf::spell,
    },
    tfg::Node,
};
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Mapping, Op, Value, attribute_type, ty};
use lowerdeck_runtime::BAD_SHAPES;
use lowerdeck_tensors::{
    Count, Counting, common_sizes, element, list, listed, map, rank, require_equal, sizes,
    stretched,
};

pub fn lower(b: Builder, node: Node, inputs: &[Value], setting: &Setting) -> Lowered {
    let (values, ops) = spell(b, node, inputs)?;
    let mut lowered = Mapping::default();
    for &op in &ops {
        let x = lowered.all(&op.operands());
        lowered.insert(op.result(), one(b, op, &x, setting)?);
    }
    let values = lowered.all(&values);
    ops.into_iter().rev().for_each(Op::erase);
    Ok(values)
}

fn one(b: Builder, op: Op, x: &[Value], setting: &Setting) -> Lowered<Value> {
    if let Some(value) = op.attribute("value").filter(|_| op.name() == "tf.Const") {
        return Ok(b
            .op("arith.constant", &[], &[attribute_type(value)])
            .attr("value", value)
            .value());
    }
    let shapes = x.iter().map(|&it| sizes(b, it)).collect_vec();
    if op.name() == "tf.BiasAdd" {
        require(
            rank(x[0]) >= 2 && rank(x[1]) == 1,
            "It takes a value of rank 2 or more and a bias of rank 1.",
        )?;
        require_equal(
            b,
            shapes[0][rank(x[0]) - 1],
            shapes[1][0],
            "the bias must be as long as the value's last axis",
        )?;
    }
    let (to, of) = (common_sizes(b, &shapes, BAD_SHAPES)?, element(op.result()));
    if let Some(items) = of_sizes(b, op, x).filter(|it| !it.is_empty() && to.len() <= 1) {
        return Ok(list(b, &items, &to, of));
    }
    let rule = rule_of(op).ok_or_else(|| format!("`{}` has no lowering.", op.name()))?;
    let operand =
        |&it: &Value| stretched(b, it, &(to.len() - rank(it)..to.len()).collect_vec(), &to);
    Ok(map(b, &x.iter().map(operand).collect_vec(), &to, of, |b, x| {
        compute(b, op, rule, x, setting)
    }))
}

/// Arithmetic on lists of sizes is followed, since a shape may come of it.
fn of_sizes(b: Builder, op: Op, x: &[Value]) -> Option<Vec<Count>> {
    let is_small = |it: &Count| it.known().is_none_or(|it| i32::try_from(it).is_ok());
    let lists: Vec<_> = x
        .iter()
        .map(|&it| listed(it).filter(|all| all.iter().all(is_small)))
        .collect::<Option<_>>()?;
    [ty("i32"), ty("i64")].contains(&element(op.result())).then_some(())?;
    let combine: fn(Builder, Count, Count) -> Count = match op.name() {
        "tf.Cast" => return lists.into_iter().next(),
        "tf.AddV2" => Builder::plus,
        "tf.Sub" => Builder::minus,
        "tf.Mul" => Builder::times,
        "tf.Maximum" => Builder::most,
        "tf.Minimum" => Builder::least,
        _ => return None,
    };
    let length = lists.iter().map(Vec::len).filter(|&it| it != 1).max().unwrap_or(1);
    let pairs = izip!(lists[0].iter().cycle(), lists[1].iter().cycle()).take(length);
    Some(pairs.map(|(&x, &y)| combine(b, x, y)).collect())
}
