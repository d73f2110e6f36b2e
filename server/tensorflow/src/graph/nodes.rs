//! The nodes of a graph or a function, and the edges between them.

use super::{fault::Fault, importer::Importer, proto::Message, tensor::data_type, values};
use crate::{
    outputs::{MAX_OUTPUTS, Output, outputs_of, tensors},
    passes::lowers_node,
    tfg::{Attributes, BuildGraph, NAME, UNKNOWN, items},
};
use itertools::Itertools;
use lowerdeck_mlir::{Block, Builder, Type, Value, attr, string_attr, ty};
use lowerdeck_text::words;
use std::{collections::HashMap, ops::Range};

/// An input as it is written: `^node`, `node`, `node:1`, or in a function `node:output:1`.
#[derive(Clone, Copy)]
struct Input<'a> {
    text: &'a str,
    node: &'a str,
    is_control: bool,
    output: Option<&'a str>,
    index: Option<usize>,
}

impl<'a> Input<'a> {
    fn read(text: &'a str) -> Self {
        let rest = text.strip_prefix('^').unwrap_or(text);
        let indexed = rest.rsplit_once(':').and_then(|(rest, at)| Some((rest, at.parse().ok()?)));
        let (rest, index) = indexed.map_or((rest, None), |(rest, index)| (rest, Some(index)));
        let (node, output) = rest.split_once(':').map_or((rest, None), |it| (it.0, Some(it.1)));
        Self { text, node, is_control: text.starts_with('^'), output, index }
    }
}

/// A node or an argument, as what an input can name.
#[derive(Default)]
struct Producer {
    offset: usize,
    /// The name and the element types of each output.
    outputs: Vec<(String, Vec<Type>)>,
    /// Its data, and then, of a node, its control result.
    values: Vec<Value>,
    is_argument: bool,
}

impl Producer {
    fn elements(&self) -> Vec<Type> {
        self.outputs.iter().flat_map(|(_, types)| types.iter().copied()).collect()
    }

    /// Which of its values an input stands for.
    fn find(&self, input: Input<'_>) -> Result<Range<usize>, String> {
        let sizes = self.outputs.iter().map(|(_, types)| types.len());
        let mut range = 0..sizes.clone().sum();
        if input.is_control {
            // An argument is there from the start, so there is nothing to wait for.
            return Ok(range.end..range.end + usize::from(!self.is_argument));
        }
        if let Some(name) = input.output.filter(|_| self.outputs.len() > 1) {
            let found = self.outputs.iter().position(|(known, _)| known == name);
            let found = found.ok_or_else(|| format!("`{}` has no output `{name}`", input.node))?;
            range.start = sizes.take(found).sum();
            range.end = range.start + self.outputs[found].1.len();
        }
        match input.index.or(input.output.is_none().then_some(0)) {
            None => Ok(range),
            Some(index) if index < range.len() => Ok(range.start + index..range.start + index + 1),
            Some(_) => Err(match range.len() {
                0 => format!("`{0}` has no outputs. A control input is `^{0}`", input.node),
                1 => format!("`{}` has only one output", input.node),
                count => format!("`{}` has only {count} outputs, numbered from 0", input.node),
            }),
        }
    }
}

/// What the names in one graph or function stand for.
#[derive(Default)]
pub struct Scope<'a> {
    producers: HashMap<&'a str, Producer>,
}

impl<'a> Scope<'a> {
    /// False if the name is taken.
    pub fn add_argument(&mut self, name: &'a str, value: Value, offset: usize) -> bool {
        let (outputs, values) = (vec![(String::new(), vec![ty(UNKNOWN)])], vec![value]);
        self.producers
            .insert(name, Producer { offset, outputs, values, is_argument: true })
            .is_none()
    }

    fn find(&self, input: Input<'_>) -> Result<(&Producer, Range<usize>), String> {
        let text = input.text;
        let producer = self.producers.get(input.node).ok_or_else(|| {
            let near = words::did_you_mean(input.node, self.producers.keys().copied().sorted());
            format!("`{text}`, but there is no node named `{}`.{near}", input.node)
        })?;
        Ok((producer, producer.find(input).map_err(|cause| format!("`{text}`, but {cause}."))?))
    }

    /// The error ends a sentence such as "Node `a` has the input".
    pub fn values(&self, input: &str) -> Result<&[Value], String> {
        self.find(Input::read(input)).map(|(producer, range)| &producer.values[range])
    }
}

/// A node that has been read, and has yet to become an op.
struct Pending<'a> {
    name: &'a str,
    op: &'a str,
    offset: usize,
    attributes: Attributes,
    inputs: Vec<Input<'a>>,
}

impl<'a> Pending<'a> {
    fn read(node: Message<'a>, offset: usize) -> Result<Self, Fault> {
        let (name, op) = (node.text("name"), node.text("op"));
        let fault = |cause: &str| Fault::at(offset, format!("In node `{name}`, {cause}."));
        if name.is_empty() {
            return Err(Fault::at(offset, "This node has no `name`."));
        }
        if op.is_empty() {
            return Err(fault("there is no `op`"));
        }
        let rename = |field: &str| match field {
            "name" => Some(NAME.into()),
            "device" => Some("_mlir_device".into()),
            "experimental_type" => Some("_mlir_fulltype".into()),
            _ => None,
        };
        let mut attributes = values::of_entries(node, "").map_err(|cause| fault(&cause))?;
        attributes.extend(values::of_fields(node, rename).map_err(|cause| fault(&cause))?);
        let inputs = node.texts("input").map(Input::read).sorted_by_key(|input| input.is_control);
        Ok(Self { name, op, offset, attributes, inputs: inputs.collect() })
    }

    /// An op that we do not know has the outputs that the graph uses. Their order is that of their
    /// first use, so their names are kept.
    fn guess_outputs(&mut self, uses: &[Input<'_>]) -> Vec<(String, Vec<Type>)> {
        let data = uses.iter().filter(|input| !input.is_control);
        let names = data.clone().map(|input| input.output).unique().collect_vec();
        let unknown = |count: usize| vec![ty(UNKNOWN); count.min(MAX_OUTPUTS)];
        let used = |name: Option<&str>| {
            let indices = data.clone().filter(|input| input.output == name);
            indices.map(|input| input.index.unwrap_or(0).saturating_add(1)).max()
        };
        if names.len() > 1 {
            let list = names.iter().map(|name| string_attr(name.unwrap_or_default())).join(", ");
            self.attributes.insert("_mlir_output_names".into(), attr(&format!("[{list}]")));
            let output = |&name: &Option<&str>| {
                (name.unwrap_or_default().to_owned(), unknown(used(name).unwrap_or(1)))
            };
            return names.iter().map(output).collect();
        }
        let shapes = self.attributes.get("_output_shapes").and_then(|&list| items(list));
        let count = names.first().and_then(|&name| used(name)).max(shapes.map(|all| all.len()));
        vec![(String::new(), unknown(count.unwrap_or(uses.is_empty().into())))]
    }
}

impl<'a> Importer<'a> {
    /// Fills `block`. `returned` are the further inputs that a function's results will name.
    pub(super) fn nodes(
        &self,
        nodes: impl Iterator<Item = (Message<'a>, usize)>,
        returned: &[String],
        block: Block,
        scope: &mut Scope<'a>,
    ) -> Result<(), Fault> {
        let mut nodes: Vec<_> = nodes.map(|(node, at)| Pending::read(node, at)).try_collect()?;
        let inputs = nodes.iter().flat_map(|node| node.inputs.iter().copied());
        let inputs = inputs.chain(returned.iter().map(|text| Input::read(text)));
        let uses = inputs.into_group_map_by(|input| input.node);
        for node in &mut nodes {
            let outputs = self.known_outputs(node).unwrap_or_else(|| {
                node.guess_outputs(uses.get(node.name).map_or(&[], Vec::as_slice))
            });
            let producer = Producer { offset: node.offset, outputs, ..Producer::default() };
            if let Some(first) = scope.producers.insert(node.name, producer) {
                let (name, line) = (node.name, self.source.position(first.offset).line);
                let message = format!("The name `{name}` is a duplicate: line {line} has it too.");
                return Err(Fault::at(node.offset, message));
            }
        }

        // A node may use one that comes after it, so the edges are made last.
        let b = Builder::at_end(block, self.location(0));
        let stand_in = b.node("NoOp", &[], &[], &Attributes::new());
        let mut ops = Vec::new();
        for Pending { name, op, offset, attributes, inputs } in &nodes {
            let counts = inputs.iter().map(|&input| scope.find(input).map(|it| it.1.len()));
            let count = counts.sum::<Result<usize, _>>().map_err(|cause| {
                Fault::at(*offset, format!("Node `{name}` (op `{op}`) has the input {cause}"))
            })?;
            let producer = scope.producers.get_mut(name).expect("every node was added");
            let outputs = tensors(op, &producer.elements(), attributes);
            let operands = vec![stand_in.result(); count];
            ops.push(b.located(self.location(*offset)).node(op, &operands, &outputs, attributes));
            producer.values = ops[ops.len() - 1].results();
        }
        for (op, node) in ops.iter().zip(&nodes) {
            let operands = node.inputs.iter().flat_map(|input| scope.values(input.text)).flatten();
            operands.enumerate().for_each(|(index, &value)| op.set_operand(index, value));
        }
        stand_in.erase();
        Ok(())
    }

    fn known_outputs(&self, node: &Pending<'_>) -> Option<Vec<(String, Vec<Type>)>> {
        let resolve = |output: &Output<'_>| (output.name.into(), output.elements(&node.attributes));
        let Some(function) = self.signatures.get(node.op) else {
            return Some(outputs_of(node.op, lowers_node(node.op))?.iter().map(resolve).collect());
        };
        let outputs = function.messages("output_arg").map(|result| {
            let [single, list] = ["type_attr", "type_list_attr"].map(|field| result.text(field));
            resolve(&Output {
                name: result.text("name"),
                type_attr: if list.is_empty() { single } else { list },
                default: &data_type(result.number("type")),
                number_attr: result.text("number_attr"),
            })
        });
        Some(outputs.collect())
    }
}
