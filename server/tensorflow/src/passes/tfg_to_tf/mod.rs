//! Turns the lifted graph into a `func.func` of tf ops.

mod attributes;
mod formula;
mod rules;

pub use rules::lowers_node;

use super::tfg_function::{Lowerer, lower_graph};
use crate::{tfg::Node, types::missing_kernel};
use formula::Formula;
pub(super) use formula::is_elementwise;
use lowerdeck_mlir::{Builder, Op, Pass, TypeExt, Value};
use lowerdeck_text::words;
use melior::ir::attribute::TypeAttribute;
use rules::Rule;

pub const PASS: Pass = Pass {
    name: "tfg-to-tf",
    summary: "Turn each node into tf ops, in an ordinary function",
    options: &[],
    run: |module, _| lower_graph(module, &Kernels),
};

struct Kernels;

impl Lowerer for Kernels {
    fn knows(&self, op: &str) -> bool {
        lowers_node(op)
    }

    fn lower(&self, b: Builder, node: Node, inputs: &[Value]) -> Result<Vec<Value>, String> {
        Ok(spell(b, node, inputs)?.0)
    }

    fn results(&self, b: Builder, outputs: &[Value]) -> Vec<Value> {
        own_buffers(b, outputs)
    }
}

/// Gives the node's outputs and the tf ops that make them, or a sentence that says why it has none.
pub(super) fn spell(
    b: Builder,
    node: Node,
    inputs: &[Value],
) -> Result<(Vec<Value>, Vec<Op>), String> {
    let (op, attributes) = (node.op(), node.attributes());
    attributes::check(op, &attributes)?;
    let declared = attributes.get("T").and_then(|&it| TypeAttribute::try_from(it).ok());
    let types = declared.map(|it| it.value()).zip(inputs.last().map(|it| it.r#type().element()));
    if let Some((declared, given)) = types.filter(|it| it.0 != it.1 && is_elementwise(op)) {
        return Err(format!("Its `T` is `{declared}`, but it has an input of `{given}`."));
    }
    let misfit = || match inputs {
        [] => "Its op does not take these attributes with no inputs.".to_owned(),
        _ => {
            let types = inputs.iter().map(|value| format!("`{}`", value.r#type()));
            format!("Its op does not take {} as inputs.", words::list(types, "and"))
        }
    };
    let formula = Formula::new(b, attributes);
    let values = match rules::find(op) {
        None => formula.whole(op, inputs),
        Some(Rule::Forward) => inputs.to_vec(),
        Some(Rule::Formula(takes, write)) if takes(inputs) => vec![write(&formula, inputs)],
        Some(Rule::Formula(..)) => return Err(misfit()),
    };
    let ops = formula.made();
    for &made in &ops {
        missing_kernel(made).map_or(Ok(()), |error| Err(error.message))?;
        made.verify().then_some(()).ok_or_else(misfit)?;
    }
    (values.len() == node.outputs().len()).then_some((values, ops)).ok_or_else(misfit)
}

/// The caller owns each result, so none may be an argument, a constant or another result.
fn own_buffers(b: Builder, results: &[Value]) -> Vec<Value> {
    let own = |(index, &value): (usize, &Value)| {
        let is_computed = value.producer().is_some_and(|op| op.name() != "tf.Const");
        match is_computed && !results[..index].contains(&value) {
            true => value,
            false => b.apply("tf.Identity", &[value]),
        }
    };
    results.iter().enumerate().map(own).collect()
}
