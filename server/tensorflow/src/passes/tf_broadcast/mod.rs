//! Rank specialization. Elementwise ops do not care for shapes, so each cluster of them is redone
//! on flat tensors. Where shapes differ, it is redone on matrices instead: the trailing axes that
//! every operand walks evenly make a row, and all the axes before them, of any number, count rows.

mod cluster;
mod plan;

use cluster::{Cluster, is_elementwise, refined};
use itertools::Itertools;
use lowerdeck_mlir::{
    Builder, Failure, Mapping, Op, Options, Pass, Type, TypeExt, Value, attr, attribute_type, ty,
};
use lowerdeck_runtime::{BAD_RANK, BAD_SHAPES};
use plan::{Plan, Sizes};

pub const PASS: Pass = Pass {
    name: "tf-broadcast",
    summary: "Flatten tensors of any rank: one path for equal shapes, one for broadcasting",
    options: &[],
    run,
};

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    module.find_all("tf.Const").into_iter().for_each(give_constant_its_shape);
    let old_ops = module.walk().into_iter().filter(|&op| is_elementwise(op)).collect_vec();
    // Clusters may share ops, so nothing is replaced until all of them are built.
    let rebuilt = cluster::find(&old_ops).into_iter().flat_map(|cluster| {
        let results = rebuild(&cluster);
        cluster.roots.into_iter().zip(results)
    });
    for (root, result) in rebuilt.collect_vec() {
        root.result().replace_uses(result);
    }
    old_ops.into_iter().rev().for_each(Op::erase);
    Ok(())
}

fn give_constant_its_shape(constant: Op) {
    let declared = constant.result().r#type();
    let Some(exact) = constant.attribute("value").map(attribute_type) else { return };
    let b = Builder::before(constant);
    let shaped = b.op("tf.Const", &[], &[exact]).attributes_of(constant).value();
    constant.replace(&[b.cast_tensor(shaped, declared)]);
}

/// Gives the new value of each root.
fn rebuild(cluster: &Cluster) -> Vec<Value> {
    let b = Builder::before(*cluster.roots.last().expect("a cluster has a root"));
    for &op in cluster.ops.iter().filter(|op| op.name() == "tf.BiasAdd") {
        check_bias(b.located(op.location()), op);
    }
    let results = match cluster.leaves[..] {
        [] => redo(b, cluster, &[]),
        [only] if only.r#type().shape().is_some_and(|shape| shape.len() == 1) => {
            redo(b, cluster, &[only])
        }
        _ => redo_flat(b, cluster),
    };
    let declared = cluster.roots.iter().map(|root| root.result().r#type());
    results.into_iter().zip(declared).map(|(value, to)| b.cast_tensor(value, to)).collect()
}

fn redo_flat(b: Builder, cluster: &Cluster) -> Vec<Value> {
    let leaves = &cluster.leaves;
    let plan = Plan::new(b, leaves);
    let flat = leaves.iter().zip(&plan.counts).map(|(&leaf, &count)| {
        let shape = b.op("tensor.from_elements", &[count], &[ty("tensor<1xindex>")]).value();
        b.op("tensor.reshape", &[leaf, shape], &[flat_type(leaf)]).value()
    });
    let flat = flat.collect_vec();
    let results = match &plan.rows {
        None => redo(b, cluster, &flat),
        Some(rows) => {
            let joins = cluster.ops.iter().filter(|op| op.operands().len() > 1).collect_vec();
            let at = joins.iter().exactly_one().map_or(b, |op| b.located(op.location()));
            at.assert(rows.compatible, BAD_SHAPES);
            b.branch(rows.all_alike, |b, alike| {
                if alike {
                    return redo(b, cluster, &flat);
                }
                let matrices = flat.iter().enumerate().map(|(at, &leaf)| rows.stretch(b, at, leaf));
                let results = redo(b, cluster, &matrices.collect_vec());
                let collapse = |matrix| {
                    b.op("tensor.collapse_shape", &[matrix], &[flat_type(matrix)])
                        .attr("reassociation", attr("[[0, 1]]"))
                        .value()
                };
                results.into_iter().map(collapse).collect()
            })
        }
    };
    let shape = b.op("bufferization.to_tensor", &[plan.shape], &[ty("tensor<?xindex>")]);
    let shape = shape.attr("restrict", attr("unit")).value();
    let restore = |result: Value| {
        let unranked = result.r#type().element().unranked_tensor_of();
        b.op("tensor.reshape", &[result, shape], &[unranked]).value()
    };
    results.into_iter().map(restore).collect()
}

fn flat_type(tensor: Value) -> Type {
    tensor.r#type().element().tensor_of(&[None])
}

/// Copies the cluster's ops onto new leaves, all of one shape. Scalars stay scalars.
fn redo(b: Builder, cluster: &Cluster, leaves: &[Value]) -> Vec<Value> {
    let mut mapping = Mapping::default();
    mapping.extend(&cluster.leaves, leaves);
    for &op in &cluster.ops {
        let operands = mapping.all(&op.operands().into_iter().map(refined).collect_vec());
        let shapes = operands.iter().filter_map(|operand| operand.r#type().shape());
        let shape = shapes.max_by_key(Vec::len).unwrap_or_default();
        let result = op.result().r#type().element().tensor_of(&shape);
        let copy = b.located(op.location()).op(op.name(), &operands, &[result]).attributes_of(op);
        mapping.insert(op.result(), copy.value());
    }
    cluster.roots.iter().map(|root| mapping.get(root.result())).collect()
}

/// `tf.BiasAdd` adds as `tf.AddV2` does, but allows fewer shapes. Its operands may never exist in
/// memory, so their shapes are worked out from the leaves that they come from.
fn check_bias(b: Builder, op: Op) {
    let [value, bias] = [0, 1].map(|at| Sizes::new(b, &cluster::leaves_of(op, op.operand(at))));
    let ranks = b.and(b.compare_with("uge", value.rank, 2), b.compare_with("eq", bias.rank, 1));
    b.assert(
        ranks,
        &format!("{BAD_RANK}: tf.BiasAdd takes a value of rank 2 or more and a bias of rank 1"),
    );
    let [channels, length] = [value, bias].map(|sizes| sizes.along(b, b.index(0)).0);
    b.assert(
        b.compare("eq", channels, length),
        &format!("{BAD_SHAPES}: the bias must be as long as the value's last axis"),
    );
}
