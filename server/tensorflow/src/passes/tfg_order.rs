//! Puts a graph's nodes in an order in which each follows its inputs.

use crate::tfg::Node;
use itertools::Itertools;
use lowerdeck_mlir::{Failure, Op, Value};
use std::collections::HashMap;

/// How many nodes of a cycle a message names.
const MAX_NAMED: usize = 8;

/// `roots` and all that they wait for, as near to the given order as may be.
pub fn in_order(roots: impl IntoIterator<Item = Op>) -> Result<Vec<Node>, Failure> {
    let inputs = |op: Op| op.operands().into_iter().filter_map(Value::producer);
    let (mut order, mut is_done) = (Vec::new(), HashMap::new());
    for root in roots {
        if is_done.contains_key(&root) {
            continue;
        }
        is_done.insert(root, false);
        // A chain of nodes can be longer than the call stack allows.
        let mut path = vec![(root, inputs(root))];
        while let Some((op, pending)) = path.last_mut() {
            let Some(input) = pending.next() else {
                is_done.insert(*op, true);
                order.push(Node(*op));
                path.pop();
                continue;
            };
            match is_done.get(&input) {
                Some(true) => {}
                Some(false) => {
                    let ops = path.iter().map(|(op, _)| *op).skip_while(|&op| op != input);
                    return Err(cycle(&ops.collect_vec()));
                }
                None => {
                    is_done.insert(input, false);
                    path.push((input, inputs(input)));
                }
            }
        }
    }
    Ok(order)
}

/// Each op takes the next as an input, and the last takes the first.
fn cycle(ops: &[Op]) -> Failure {
    let name = |&op: &Op| format!("`{}`", Node(op).name());
    let mut names = ops.iter().take(MAX_NAMED).map(name).collect_vec();
    names.extend((ops.len() > MAX_NAMED).then(|| "...".into()));
    names.push(name(&ops[0]));
    let message = format!(
        "{} is in a cycle, where each node waits for the next: {}. Only a graph without cycles \
         can be lowered.",
        Node(ops[0]),
        names.join(", "),
    );
    Failure::at(ops[0], message)
}
