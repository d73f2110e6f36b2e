//! Turns the lifted graph into a `func.func` of tf ops. None of those has side effects, so control
//! edges and devices go.

mod attributes;
mod formula;
mod rules;

pub use rules::lowers_node;

use super::tfg_order::in_order;
use crate::{
    kernels,
    tfg::{LIFTED, Node, entries, items, split},
    types::{missing_kernel, needs_handles},
};
use formula::Formula;
use itertools::Itertools;
use lowerdeck_mlir::{
    Builder, Failure, Mapping, Op, Options, Pass, Symbols, Type, TypeExt, Value, attr, emit_error,
    function_type, type_attr, types_of,
};
use lowerdeck_text::words;
use melior::ir::attribute::{StringAttribute, TypeAttribute};
use rules::Rule;

pub const PASS: Pass = Pass {
    name: "tfg-to-tf",
    summary: "Turn each node into tf ops, in an ordinary function",
    options: &[],
    run,
};

/// How many kinds of op that cannot be lowered get an error each.
const MAX_ERRORS: usize = 12;

fn run(module: Op, _: &Options) -> Result<(), Failure> {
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
    refuse_unknown_ops(&nodes, &symbols)?;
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
        let values = lower(b.located(node.0.location()), node, &mapping.all(&node.inputs()));
        let values = values.map_err(|cause| cannot_lower(node, &cause))?;
        mapping.extend(&node.outputs(), &values);
    }
    let results = own_buffers(b, &mapping.all(&outputs));
    b.op("func.return", &results, &[]).build();
    function.set_attribute("function_type", type_attr(function_type(&inputs, &types_of(&results))));
    function.remove_attribute("sym_visibility");
    for mark in ["tf_entry", "llvm.emit_c_interface"] {
        function.set_attribute(mark, attr("unit"));
    }
    symbols.functions("tfg.func").into_iter().for_each(Op::erase);
    Ok(())
}

fn cannot_lower(node: Node, cause: &str) -> Failure {
    Failure::at(node.0, format!("{node} cannot be lowered. {cause}"))
}

/// An error for the first node of each such op, so that one try shows all that a graph lacks.
fn refuse_unknown_ops(nodes: &[Node], symbols: &Symbols) -> Result<(), Failure> {
    let is_call = |op: &str| op.ends_with("PartitionedCall") || symbols.get(op).is_some();
    let unknown = nodes.iter().filter(|node| !lowers_node(node.op()));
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
    let name = lifted.attribute("arg_attrs").and_then(|all| {
        let name = *entries(items(all)?[index])?.get("tfg.name")?;
        Some(StringAttribute::try_from(name).ok()?.value().to_owned())
    });
    let (name, of) = (name.unwrap_or_else(|| format!("%arg{index}")), types[index]);
    Err(Failure::at(lifted, format!("The input `{name}` is a `{of}`, which no kernel takes.")))
}

/// Gives the node's outputs, or a sentence that says why it has none.
fn lower(b: Builder, node: Node, inputs: &[Value]) -> Result<Vec<Value>, String> {
    let (op, attributes) = (node.op(), node.attributes());
    attributes::check(op, &attributes)?;
    let declared = attributes.get("T").and_then(|&it| TypeAttribute::try_from(it).ok());
    let types = declared.map(|it| it.value()).zip(inputs.last().map(|it| it.r#type().element()));
    if let Some((declared, given)) = types.filter(|it| it.0 != it.1 && formula::is_elementwise(op))
    {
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
    for made in formula.made() {
        missing_kernel(made).map_or(Ok(()), |error| Err(error.message))?;
        made.verify().then_some(()).ok_or_else(misfit)?;
    }
    (values.len() == node.outputs().len()).then_some(values).ok_or_else(misfit)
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
