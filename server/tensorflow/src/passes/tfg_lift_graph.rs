//! Makes a function of a graph: its Placeholders are the arguments, and the nodes that no other
//! node uses are the results.

use super::tfg_order::in_order;
use crate::tfg::{BuildGraph, LIFTED, Node, Parameter, UNKNOWN, split};
use itertools::Itertools;
use lowerdeck_mlir::{
    Builder, Failure, Mapping, Op, Options, Pass, Symbols, Type, TypeExt, string_attr, ty, types_of,
};
use melior::ir::attribute::IntegerAttribute;

pub const PASS: Pass = Pass {
    name: "tfg-lift-graph",
    summary: "Make the graph a function, from its Placeholders to the nodes that nothing uses",
    options: &[],
    run,
};

/// Before this version of GraphDef, a Placeholder of unknown shape was written as a scalar.
const SCALAR_PLACEHOLDERS: i64 = 22;

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let graphs = module.body().ops().into_iter().filter(|op| op.name() == "tfg.graph");
    graphs.collect_vec().into_iter().try_for_each(|graph| match Symbols::of(module).get(LIFTED) {
        Some(_) => Err(Failure::at(graph, format!("The module has a `{LIFTED}` already."))),
        None => lift(graph),
    })
}

fn is_input(node: &Node) -> bool {
    matches!(node.op(), "Placeholder" | "PlaceholderV2")
}

fn lift(graph: Op) -> Result<(), Failure> {
    let order = in_order(graph.body().ops())?;
    let nodes = graph.body().ops().into_iter().map(Node);
    let is_unused = |node: &Node| node.0.results().iter().all(|value| value.users().is_empty());
    let (sinks, outputs): (Vec<_>, Vec<_>) =
        nodes.clone().filter(is_unused).partition(|node| node.outputs().is_empty());
    let inputs = nodes.filter(is_input).collect_vec();
    let arguments: Vec<_> = inputs.iter().map(|&node| argument(node, graph)).try_collect()?;
    let results = outputs.iter().flat_map(|node| {
        let values = node.outputs().into_iter().enumerate();
        values.map(|(index, value)| named(value.r#type(), &format!("{}:{index}", node.name())))
    });
    let function =
        Builder::before(graph).graph_function(LIFTED, &arguments, &results.collect_vec());

    let mut mapping = Mapping::default();
    let given = inputs.iter().flat_map(|node| node.outputs()).collect_vec();
    mapping.extend(&given, &function.body().arguments());
    let b = Builder::at_end(function.body(), graph.location());
    for node in order.into_iter().filter(|node| !is_input(node)) {
        // Only the control results of Placeholders have no counterpart.
        let operands = node.0.operands().into_iter().filter_map(|value| mapping.find(value));
        let types = types_of(&node.0.results());
        let copy = b.located(node.0.location()).op(node.0.name(), &operands.collect_vec(), &types);
        mapping.extend(&node.0.results(), &copy.attributes_of(node.0).build().results());
    }
    let data = outputs.iter().flat_map(|node| node.outputs());
    let control = sinks.iter().flat_map(|node| split(node.0.results()).1);
    b.op("tfg.return", &mapping.all(&data.chain(control).collect_vec()), &[]).build();
    for (index, sink) in sinks.iter().enumerate() {
        function.set_attribute(&format!("tfg.control_ret_name_{index}"), string_attr(&sink.name()));
    }
    graph.erase();
    Ok(())
}

fn named(of: Type, name: &str) -> Parameter {
    (of, [("tfg.name".to_owned(), string_attr(name))].into())
}

fn argument(node: Node, graph: Op) -> Result<Parameter, Failure> {
    let of = node.outputs().into_iter().exactly_one().ok().map(|value| value.r#type());
    let of = of.filter(|of| of.element() != ty(UNKNOWN));
    let of = of.ok_or_else(|| Failure::at(node.0, format!("{node} needs a `dtype`.")))?;
    let producer = graph.attribute("producer").and_then(|it| IntegerAttribute::try_from(it).ok());
    let is_vague = of.shape().is_some_and(|shape| shape.is_empty())
        && node.op() == "Placeholder"
        && producer.map_or(0, |it| it.value()) < SCALAR_PLACEHOLDERS;
    Ok(named(if is_vague { of.element().unranked_tensor_of() } else { of }, &node.name()))
}
