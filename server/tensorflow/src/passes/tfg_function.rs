//! Makes a `func.func` of the lifted graph, a node at a time. No node that lowers has side effects,
//! so control edges and devices go.

use super::tfg_order::in_order;
use crate::{
    kernels,
    tfg::{INPUT_NAMES, LIFTED, Node, OUTPUT_NAMES, entries, items, split},
    types::needs_handles,
};
use itertools::Itertools;
use lowerdeck_mlir::{
    Attribute, AttributeExt, Builder, Failure, Mapping, Op, Symbols, Type, TypeExt, Value,
    array_attr, attr, emit_error, function_type, string_attr, type_attr, types_of,
};
use lowerdeck_text::words;

/// How many kinds of op that cannot be lowered get an error each.
const MAX_ERRORS: usize = 90;

/// What a pass makes of nodes.
pub trait Lowerer {
    /// By TensorFlow's name for it.
    fn knows(&self, op: &str) -> bool;
    /// Gives the node's outputs, or a sentence that says why it has none.
    fn lower(&self, b: Builder, node: Node, inputs: &[Value]) -> Result<Vec<Value>, String>;
    /// What the function returns for these outputs of nodes.
    fn results(&self, b: Builder, outputs: &[Value]) -> Vec<Value>;
}

pub fn lower_graph(module: Op, lowerer: &dyn Lowerer) -> Result<(), Failure> {
    let symbols = Symbols::of(module);
    let Some(lifted) = symbols.get(LIFTED).filter(|op| op.name() == "tfg.func") else {
        let message = format!(
            "There is no `tfg.func @{LIFTED}` to lower. `tfg-lift-graph` makes it of a `tfg.graph`."
        );
        let first = module.body().ops().into_iter().find(|op| op.dialect() == "tfg");
        return first.map_or(Ok(()), |op| Err(Failure::at(op, message)));
    };
    let (ops, returned) = lifted.body().contents();
    let (nodes, outputs) = (in_order(ops)?, split(returned).0);
    refuse_unknown_ops(&nodes, &symbols, lowerer)?;
    refuse_unknown_inputs(lifted)?;
    if outputs.is_empty() {
        let message = "The graph has no outputs: those are the nodes that have a value and that no \
                       other node uses.";
        return Err(Failure::at(lifted, message));
    }

    let (b, arguments) = (Builder::before(lifted), lifted.body().arguments());
    let inputs = types_of(&arguments);
    let function = b.function(LIFTED, function_type(&inputs, &[]), b.region(&inputs, |_, _| ()));
    let (b, mut mapping) = (Builder::at_end(function.body(), b.location), Mapping::default());
    mapping.extend(&arguments, &function.body().arguments());
    for node in nodes {
        let values =
            lowerer.lower(b.located(node.0.location()), node, &mapping.all(&node.inputs()));
        let values = values.map_err(|cause| cannot_lower(node, &cause))?;
        mapping.extend(&node.outputs(), &values);
    }
    let results = lowerer.results(b, &mapping.all(&outputs));
    b.op("func.return", &results, &[]).build();
    function.set_attribute("function_type", type_attr(function_type(&inputs, &types_of(&results))));
    function.remove_attribute("sym_visibility");
    for mark in ["tf_entry", "llvm.emit_c_interface"] {
        function.set_attribute(mark, attr("unit"));
    }
    for (from, to) in [("arg_attrs", INPUT_NAMES), ("res_attrs", OUTPUT_NAMES)] {
        function.set_attribute(to, array_attr(&names(lifted, from)));
    }
    symbols.functions("tfg.func").into_iter().for_each(Op::erase);
    Ok(())
}

/// Of the arguments or of the results.
fn names(lifted: Op, attributes: &str) -> Vec<Attribute> {
    let name = |of_one| entries(of_one).and_then(|it| it.get("tfg.name").copied());
    let all = lifted.attribute(attributes).and_then(items).unwrap_or_default();
    all.into_iter().map(|it| name(it).unwrap_or_else(|| string_attr(""))).collect()
}

fn cannot_lower(node: Node, cause: &str) -> Failure {
    Failure::at(node.0, format!("{node} cannot be lowered. {cause}"))
}

/// An error for the first node of each such op, so that one try shows all that a graph lacks.
fn refuse_unknown_ops(
    nodes: &[Node],
    symbols: &Symbols,
    lowerer: &dyn Lowerer,
) -> Result<(), Failure> {
    let is_call = |op: &str| op.ends_with("PartitionedCall") || symbols.get(op).is_some();
    let unknown = nodes.iter().filter(|node| !lowerer.knows(node.op()));
    let counts = unknown.clone().counts_by(|node| node.op());
    let mut failures = unknown.unique_by(|node| node.op()).take(MAX_ERRORS).map(|&node| {
        let op = node.op();
        if is_call(op) {
            return cannot_lower(node, "It is a call: run `tfg-inline-calls` first.");
        }
        let known = kernels::all().iter().filter_map(|kernel| kernel.op.strip_prefix("tf."));
        let misspelt = known.filter(|known| strsim::osa_distance(known, op) < op.len() / 3);
        let near = words::did_you_mean(op, misspelt);
        let others = match counts[op] {
            1 => String::new(),
            count => format!(", which {count} nodes use"),
        };
        cannot_lower(node, &format!("Lowerdeck has no kernel for `{op}`{others}.{near}"))
    });
    let Some(first) = failures.next() else { return Ok(()) };
    failures.for_each(|further| emit_error(further.location, &further.message));
    Err(first)
}

fn refuse_unknown_inputs(lifted: Op) -> Result<(), Failure> {
    let types = types_of(&lifted.body().arguments());
    let is_known = |of: Type| of.elem_type().is_some() || needs_handles(of);
    let Some(index) = types.iter().position(|&of| !is_known(of)) else { return Ok(()) };
    let name = names(lifted, "arg_attrs")
        .get(index)
        .and_then(|it| it.as_bytes())
        .filter(|it| !it.is_empty());
    let name = name.map_or(format!("%arg{index}"), |it| String::from_utf8_lossy(it).into_owned());
    Err(Failure::at(
        lifted,
        format!("The input `{name}` is a `{}`, which no kernel takes.", types[index]),
    ))
}
