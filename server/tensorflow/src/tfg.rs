//! Reading and making the ops of the tfg dialect.

use itertools::Itertools;
use lowerdeck_mlir::{
    Attribute, Builder, Op, Type, Value, context, function_type, string_attr, ty, type_attr,
};
use melior::ir::{
    Identifier,
    attribute::{ArrayAttribute, DictionaryAttribute},
};
use std::{collections::BTreeMap, fmt};

pub const LIFTED: &str = "_mlir_lifted_graph";
pub const NAME: &str = "_mlir_name";
/// A function that was a graph lists the names of its nodes in these.
pub const INPUT_NAMES: &str = "tf.input_names";
pub const OUTPUT_NAMES: &str = "tf.output_names";
pub const UNKNOWN: &str = "!tfg.unknown";

/// A node that calls a function of one of these names has [`ESCAPE`] after its op's name.
const OWN_OPS: [&str; 3] = ["graph", "func", "return"];
const ESCAPE: &str = ".node";

pub type Attributes = BTreeMap<String, Attribute>;

pub fn control_type() -> Type {
    thread_local!(static CONTROL: Type = ty("!tfg.control"));
    CONTROL.with(|control| *control)
}

/// The data, and the control edges.
pub fn split(values: Vec<Value>) -> (Vec<Value>, Vec<Value>) {
    values.into_iter().partition(|value| value.r#type() != control_type())
}

/// A string as MLIR reads it.
pub fn quoted(bytes: impl AsRef<[u8]>) -> String {
    let escaped = bytes.as_ref().iter().map(|&byte| match byte {
        b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    });
    format!("\"{}\"", escaped.format(""))
}

/// What stands, in a generic function, for the caller's attribute of this name.
pub fn placeholder(name: &str) -> String {
    format!("#tf_type.placeholder<{}>", quoted(name))
}

pub fn items(list: Attribute) -> Option<Vec<Attribute>> {
    let list = ArrayAttribute::try_from(list).ok()?;
    Some((0..list.len()).flat_map(|index| list.element(index)).collect())
}

pub fn entries(dictionary: Attribute) -> Option<Attributes> {
    let dictionary = DictionaryAttribute::try_from(dictionary).ok()?;
    Some(by_name((0..dictionary.len()).flat_map(|index| dictionary.element(index))))
}

pub fn dictionary(entries: &Attributes) -> Attribute {
    let entries = entries.iter().map(|(name, &value)| (Identifier::new(context(), name), value));
    DictionaryAttribute::new(context(), &entries.collect_vec()).into()
}

fn by_name(named: impl IntoIterator<Item = (Identifier<'static>, Attribute)>) -> Attributes {
    let named = named.into_iter();
    named
        .flat_map(|(name, it)| name.as_string_ref().as_str().map(|name| (name.into(), it)))
        .collect()
}

/// An op in a graph or a function. Pasted text may hold any op there, so little is assumed.
#[derive(Clone, Copy)]
pub struct Node(pub Op);

impl Node {
    /// TensorFlow's name for the op.
    pub fn op(self) -> &'static str {
        let name = self.0.name().strip_prefix("tfg.").unwrap_or(self.0.name());
        name.strip_suffix(ESCAPE).filter(|own| OWN_OPS.contains(own)).unwrap_or(name)
    }

    pub fn name(self) -> String {
        self.0.text_attribute(NAME).unwrap_or_else(|| self.op().into())
    }

    pub fn attributes(self) -> Attributes {
        by_name(self.0.attributes())
    }

    pub fn inputs(self) -> Vec<Value> {
        split(self.0.operands()).0
    }

    pub fn outputs(self) -> Vec<Value> {
        split(self.0.results()).0
    }
}

/// As the subject of a message.
impl fmt::Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Node `{}` (op `{}`)", self.name(), self.op())
    }
}

/// A function's argument or result.
pub type Parameter = (Type, Attributes);

pub trait BuildGraph {
    fn with_attributes(
        self,
        name: &str,
        operands: &[Value],
        results: &[Type],
        all: &Attributes,
    ) -> Op;
    fn node(self, op: &str, inputs: &[Value], outputs: &[Type], attributes: &Attributes) -> Op;
    /// A `tfg.func` whose body is still empty.
    fn graph_function(self, name: &str, arguments: &[Parameter], results: &[Parameter]) -> Op;
}

impl BuildGraph for Builder {
    fn with_attributes(
        self,
        name: &str,
        operands: &[Value],
        results: &[Type],
        all: &Attributes,
    ) -> Op {
        let draft = self.op(name, operands, results);
        all.iter().fold(draft, |draft, (name, &value)| draft.attr(name, value)).build()
    }

    fn node(self, op: &str, inputs: &[Value], outputs: &[Type], attributes: &Attributes) -> Op {
        let name = format!("tfg.{op}{}", if OWN_OPS.contains(&op) { ESCAPE } else { "" });
        self.with_attributes(&name, inputs, &[outputs, &[control_type()]].concat(), attributes)
    }

    fn graph_function(self, name: &str, arguments: &[Parameter], results: &[Parameter]) -> Op {
        let types = |of: &[Parameter]| of.iter().map(|it| it.0).collect_vec();
        let attributes = |of: &[Parameter]| {
            let each = of.iter().map(|it| dictionary(&it.1)).collect_vec();
            ArrayAttribute::new(context(), &each).into()
        };
        self.op("tfg.func", &[], &[])
            .attr("sym_name", string_attr(name))
            .attr("function_type", type_attr(function_type(&types(arguments), &types(results))))
            .attr("arg_attrs", attributes(arguments))
            .attr("res_attrs", attributes(results))
            .region(self.region(&types(arguments), |_, _| ()))
            .build()
    }
}
