//! Turns a lifted graph that has the layers of a model into linalg, where it gets a schedule.
//!
//! A graph does not say what shape its values have, so that is worked out node by node from its
//! inputs, which must have ranks.

mod elementwise;
mod layer;
mod products;
mod reductions;
mod shapes;
mod slices;
mod table;

use super::{
    tf_to_linalg::Setting,
    tfg_function::{Lowerer, lower_graph},
    tfg_to_tf::{is_elementwise, lowers_node},
};
use crate::tfg::Node;
use layer::Layer;
use lowerdeck_mlir::{Builder, Failure, Op, Options, Pass, Symbols, TypeExt, Value};
use std::cell::RefCell;

pub const PASS: Pass = Pass {
    name: "tfg-to-linalg",
    summary: "Work out each node's shape, and spell it out in linalg, in an ordinary function",
    options: &[],
    run,
};

/// Whether an op is a node that only this pass can lower.
pub fn is_layer(op: Op) -> bool {
    op.dialect() == "tfg" && table::find(Node(op)).is_some()
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let symbols = RefCell::new(Symbols::of(module));
    lower_graph(module, &Layers(Setting { symbols, checks_integers: true, prefers_calls: false }))
}

struct Layers(Setting);

impl Lowerer for Layers {
    fn knows(&self, op: &str) -> bool {
        table::has(op) || op == "Const" || (lowers_node(op) && is_elementwise(op))
    }

    fn lower(&self, b: Builder, node: Node, inputs: &[Value]) -> Result<Vec<Value>, String> {
        if let Some(of) = inputs
            .iter()
            .map(|it| it.r#type())
            .find(|of| of.shape().is_none() || of.elem_type().is_none())
        {
            return Err(format!(
                "It has an input of `{of}`. In a graph with such layers as `MatMul` or `Reshape`, \
                 every value is of numbers and every `Placeholder` has a `shape`, where a size of -1 \
                 stands for any."
            ));
        }
        let Some(row) = table::find(node) else {
            return elementwise::lower(b, node, inputs, &self.0);
        };
        let layer = Layer { b, op: node.op(), attributes: node.attributes(), inputs };
        layer.check(row.inputs.clone(), row.attributes)?;
        let values = (row.lower)(&layer)?;
        let message = || format!("Other nodes read more than its {} outputs.", values.len());
        (values.len() >= node.outputs().len()).then(|| values.clone()).ok_or_else(message)
    }

    fn results(&self, _: Builder, outputs: &[Value]) -> Vec<Value> {
        outputs.to_vec()
    }
}
