//! Groups tf ops that can run in one loop.

use crate::passes::tf_to_linalg::becomes_linalg;
use itertools::Itertools;
use lowerdeck_mlir::{Op, TypeExt, Value};
use std::{cmp::Ordering, collections::HashSet};

/// All the ops of one block that make some results, which have one shape.
pub struct Cluster {
    /// In the order of the block.
    pub ops: Vec<Op>,
    /// The ops whose results are needed outside.
    pub roots: Vec<Op>,
    /// The tensors that come in, but for scalars. They broadcast to the results' shape.
    pub leaves: Vec<Value>,
}

pub fn is_elementwise(op: Op) -> bool {
    becomes_linalg(op) && op.name() != "tf.Const"
}

/// The value before a cast that only forgot its shape.
pub fn refined(value: Value) -> Value {
    let source = value.producer().filter(|op| op.name() == "tensor.cast").map(|op| op.operand(0));
    let is_from_tf = |value: Value| value.producer().is_some_and(is_elementwise);
    source.filter(|&from| from.r#type().shape().is_some() && !is_from_tf(from)).unwrap_or(value)
}

pub fn find(elementwise: &[Op]) -> Vec<Cluster> {
    let mut clusters = Vec::<Cluster>::new();
    for &root in elementwise.iter().filter(|&&op| !outside_users(op).is_empty()) {
        let (ops, leaves) = sources(root, root.result());
        match clusters.last_mut().filter(|last| last.can_take(root, &leaves)) {
            Some(last) => {
                last.ops = in_block_order(last.ops.iter().copied().chain(ops).unique());
                last.roots.push(root);
            }
            None => clusters.push(Cluster { ops, roots: vec![root], leaves }),
        }
    }
    clusters
}

/// The leaves whose shapes broadcast to that of an operand of `user`.
pub fn leaves_of(user: Op, operand: Value) -> Vec<Value> {
    sources(user, operand).1
}

impl Cluster {
    /// Results of the same leaves share a loop, if none is needed before the last is made.
    fn can_take(&self, root: Op, leaves: &[Value]) -> bool {
        let comes_later =
            |user: Op| user.holder_in(root.block()).is_none_or(|op| root.is_before(op));
        self.roots[0].block() == root.block()
            && self.leaves.len() == leaves.len()
            && leaves.iter().all(|leaf| self.leaves.contains(leaf))
            && self.roots.iter().flat_map(|&earlier| outside_users(earlier)).all(comes_later)
    }
}

fn outside_users(op: Op) -> Vec<Op> {
    let mut users = op.result().users();
    users.retain(|&user| !is_elementwise(user) || user.block() != op.block());
    users
}

/// The ops beside `near` that make `value`, and their leaves.
fn sources(near: Op, value: Value) -> (Vec<Op>, Vec<Value>) {
    let (mut ops, mut leaves, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    let mut pending = vec![value];
    while let Some(value) = pending.pop().map(refined) {
        if !seen.insert(value) {
            continue;
        }
        match value.producer().filter(|&op| is_elementwise(op) && op.block() == near.block()) {
            Some(op) => {
                ops.push(op);
                pending.extend(op.operands().into_iter().rev());
            }
            None if value.r#type().shape().is_some_and(|shape| shape.is_empty()) => {}
            None => leaves.push(value),
        }
    }
    (in_block_order(ops), leaves)
}

fn in_block_order(ops: impl IntoIterator<Item = Op>) -> Vec<Op> {
    let order = |a: &Op, b: &Op| match a.is_before(*b) {
        _ if a == b => Ordering::Equal,
        true => Ordering::Less,
        false => Ordering::Greater,
    };
    ops.into_iter().sorted_by(order).collect()
}
