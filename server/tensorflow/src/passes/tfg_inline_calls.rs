//! Replaces each call in the lifted graph with the nodes of the library's function.

use super::tfg_order::in_order;
use crate::tfg::{
    Attributes, BuildGraph, LIFTED, NAME, Node, dictionary, entries, items, placeholder, split,
};
use itertools::Itertools;
use lowerdeck_mlir::{
    Attribute, Builder, Failure, Location, Mapping, Op, Options, Pass, Symbols, attr, string_attr,
    types_of,
};
use lowerdeck_text::words;
use melior::ir::attribute::{FlatSymbolRefAttribute, StringAttribute};

pub const PASS: Pass = Pass {
    name: "tfg-inline-calls",
    summary: "Replace each call with the nodes of the library's function",
    options: &[],
    run,
};

/// Functions that each call the next twice make a graph of any size.
const MAX_NODES: usize = 10_000;
const MAX_DEPTH: usize = 200;

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let library = Symbols::of(module);
    let Some(lifted) = library.get(LIFTED).filter(|op| op.name() == "tfg.func") else {
        return Ok(());
    };
    let mut inliner = Inliner { library, callers: vec![lifted], added: 0 };
    lifted.body().contents().0.into_iter().try_for_each(|op| inliner.visit(Node(op)))
}

struct Inliner {
    library: Symbols,
    /// The functions whose nodes are being visited, outermost first.
    callers: Vec<Op>,
    added: usize,
}

impl Inliner {
    fn visit(&mut self, node: Node) -> Result<(), Failure> {
        let Some((function, given)) = self.callee(node)? else { return Ok(()) };
        if let Some(first) = self.callers.iter().position(|&caller| caller == function) {
            let calls = self.callers[first..].iter().chain([&function]);
            let calls =
                calls.map(|it| format!("`{}`", it.symbol().unwrap_or_default())).join(" -> ");
            let message = format!("{node} cannot be inlined: the call is recursive, {calls}.");
            return Err(Failure::at(node.0, message));
        }
        if self.added > MAX_NODES || self.callers.len() > MAX_DEPTH {
            let message = format!(
                "{node} cannot be inlined: calls may add {MAX_NODES} nodes, \
                 and nest {MAX_DEPTH} deep."
            );
            return Err(Failure::at(node.0, message));
        }
        let copies = inline(node, function, &bindings(function, given))?;
        self.added += copies.len() + 1;
        self.callers.push(function);
        copies.into_iter().try_for_each(|copy| self.visit(copy))?;
        self.callers.pop();
        Ok(())
    }

    /// The function that a node calls, if any, and the attributes that it gives it.
    fn callee(&self, node: Node) -> Result<Option<(Op, Attributes)>, Failure> {
        let find = |name: &str| self.library.get(name).filter(|op| op.name() == "tfg.func");
        if !matches!(node.op(), "PartitionedCall" | "StatefulPartitionedCall") {
            return Ok(find(node.op()).map(|function| (function, node.attributes())));
        }
        let f = node.0.attribute("f");
        let parts = f.and_then(entries).unwrap_or_default();
        let name = parts.get("name").copied().or(f).and_then(|it| it.try_into().ok());
        let name = name.map(|name: FlatSymbolRefAttribute<'_>| name.value().to_owned());
        let name =
            name.ok_or_else(|| Failure::at(node.0, format!("{node} names no function `f`.")))?;
        let function = find(&name).ok_or_else(|| {
            let names = self.library.functions("tfg.func").into_iter().filter_map(Op::symbol);
            let names = names.collect_vec();
            let near = words::did_you_mean(&name, names.iter().map(String::as_str));
            Failure::at(node.0, format!("{node} calls `{name}`, which the library lacks.{near}"))
        })?;
        Ok(Some((function, parts.get("attr").and_then(|&it| entries(it)).unwrap_or_default())))
    }
}

/// Each placeholder of a generic function, and what a call puts in its place.
fn bindings(function: Op, given: Attributes) -> Vec<(Attribute, Attribute)> {
    let declared = function.attribute("tfg.func_attrs").and_then(items).unwrap_or_default();
    let bindings = declared.into_iter().filter_map(entries).filter_map(|declared| {
        let name = StringAttribute::try_from(*declared.get("name")?).ok()?.value();
        Some((attr(&placeholder(name)), *given.get(name).or(declared.get("default_value"))?))
    });
    bindings.collect()
}

/// A placeholder may also stand among the attributes that a node gives to a function of its own.
fn bind(attributes: Attributes, bindings: &[(Attribute, Attribute)]) -> Attributes {
    let bound = |value: Attribute| match entries(value) {
        Some(inner) => dictionary(&bind(inner, bindings)),
        None => bindings.iter().find(|it| it.0 == value).map_or(value, |it| it.1),
    };
    attributes.into_iter().map(|(name, value)| (name, bound(value))).collect()
}

/// Gives the copies. As in TensorFlow, nodes that the function's results do not need are left out.
fn inline(
    call: Node,
    function: Op,
    bindings: &[(Attribute, Attribute)],
) -> Result<Vec<Node>, Failure> {
    let (arguments, returned) = (function.body().arguments(), function.body().contents().1);
    let (inputs, waits_for) = split(call.0.operands());
    let [has, takes] =
        [(inputs.len(), call.outputs().len()), (arguments.len(), split(returned.clone()).0.len())];
    if has != takes {
        let name = function.symbol().unwrap_or_default();
        let message = format!(
            "{call} does not fit `{name}`: the node's inputs and outputs number {} and {}, and the \
             function's {} and {}.",
            has.0, has.1, takes.0, takes.1,
        );
        return Err(Failure::at(call.0, message));
    }
    let (b, mut mapping, mut copies) = (Builder::before(call.0), Mapping::default(), Vec::new());
    mapping.extend(&arguments, &inputs);
    for node in in_order(returned.iter().filter_map(|value| value.producer()))? {
        let mut operands = mapping.all(&node.0.operands());
        if node.0.operands().iter().all(|value| value.producer().is_none()) {
            operands.extend(&waits_for);
        }
        let mut attributes = bind(node.attributes(), bindings);
        attributes.insert(NAME.into(), string_attr(&format!("{}/{}", call.name(), node.name())));
        if let Some(device) = call.0.attribute("_mlir_device") {
            attributes.entry("_mlir_device".into()).or_insert(device);
        }
        let at = b.located(Location::call_site(node.0.location(), call.0.location()));
        let results = node.0.results();
        let copy = at.with_attributes(node.0.name(), &operands, &types_of(&results), &attributes);
        mapping.extend(&results, &copy.results());
        copies.push(Node(copy));
    }
    // It keeps the call's name, and is what a control edge from the call now comes from.
    let name = [(NAME.to_owned(), string_attr(&call.name()))].into();
    let operands = [mapping.all(&returned), waits_for].concat();
    let end = b.with_attributes("tfg.IdentityN", &operands, &types_of(&call.0.results()), &name);
    call.0.replace(&end.results());
    Ok(copies)
}
