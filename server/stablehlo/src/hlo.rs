//! Reads an op of StableHLO.

use itertools::Itertools;
use lowerdeck_mlir::{
    AttributeExt, Op, Type, TypeExt, TypeLike, Value, function_type, integer_type, integers_attr,
    relabelled, type_attr,
};
use lowerdeck_tensors::Count;

/// Lists which of an op's operands and then results were unsigned.
const UNSIGNED: &str = "unsigned";

#[derive(Clone, Copy)]
pub struct Hlo(pub Op);

impl Hlo {
    pub fn name(self) -> &'static str {
        self.0.name().strip_prefix("stablehlo.").unwrap_or_default()
    }

    /// For a message.
    pub fn title(self) -> String {
        let target = self.0.text_attribute("call_target_name").map(|it| format!(" @{it}"));
        format!("{}{}", self.0.name(), target.unwrap_or_default())
    }

    pub fn note_signs(self) {
        let values = [self.0.operands(), self.0.results()].concat();
        let places = values.iter().positions(|it| it.r#type().is_unsigned());
        self.0.set_attribute(
            UNSIGNED,
            integers_attr(&places.map(|at| Some(at as i64)).collect_vec()),
        );
    }

    pub fn takes_unsigned(self, operand: usize) -> bool {
        self.0.integers(UNSIGNED).contains(&Some(operand as i64))
    }

    pub fn gives_unsigned(self, result: usize) -> bool {
        self.takes_unsigned(self.0.operands().len() + result)
    }

    pub fn result_element(self) -> Type {
        self.0.result().r#type().element()
    }

    /// Those of the first result, with `computed` where its type leaves them open.
    pub fn result_sizes(self, computed: &[Count]) -> Option<Vec<Count>> {
        let shape = self.0.result().r#type().shape()?.into_iter().enumerate();
        shape
            .map(|(axis, it)| it.map(|it| (it as i64).into()).or(computed.get(axis).copied()))
            .collect()
    }

    /// An attribute that is a list of integers, or empty if there is none.
    pub fn integers(self, name: &str) -> Vec<i64> {
        let Some(list) = self.0.attribute(name) else { return Vec::new() };
        let dense =
            list.as_elements().into_iter().flatten().map(|it| Some(it.as_integer()? as i64));
        list.as_integers().into_iter().flatten().chain(dense).flatten().collect()
    }

    pub fn axes(self, name: &str) -> Vec<usize> {
        self.integers(name).into_iter().map(|it| it as usize).collect()
    }

    pub fn axis(self, name: &str) -> Option<usize> {
        self.0.integer(name)?.try_into().ok()
    }

    /// An attribute of the dialect's own, which MLIR holds as its text.
    pub fn text(self, name: &str) -> String {
        self.0.attribute(name).map(|it| it.to_string()).unwrap_or_default()
    }

    /// The last word of such an attribute as `#stablehlo<comparison_direction GT>`.
    pub fn word(self, name: &str) -> String {
        let text = self.text(name);
        text.trim_end_matches('>').rsplit([' ', '<']).next().unwrap_or_default().to_owned()
    }

    /// A field of such an attribute as `#stablehlo.gather<offset_dims = [1], index_vector_dim = 2>`,
    /// where those that are empty or zero may be left out.
    pub fn field(self, name: &str, field: &str) -> Vec<usize> {
        let text = self.text(name);
        let value =
            ["<", " "].iter().find_map(|before| text.split_once(&format!("{before}{field} = ")));
        let value =
            value.and_then(|(_, rest)| rest.split(char::is_alphabetic).next()).unwrap_or_default();
        value.split(|it: char| !it.is_ascii_digit()).filter_map(|it| it.parse().ok()).collect()
    }
}

fn signless(of: Type) -> Type {
    match of.bits().filter(|_| of.element().is_integer()) {
        Some(bits) => of.with_element(integer_type(bits)),
        None => of,
    }
}

/// `arith` knows only integers without signs, and has an op for each reading of them.
pub fn drop_signs(module: Op) {
    for op in module.walk() {
        let arguments = op.blocks().into_iter().flat_map(|block| block.arguments());
        arguments.chain(op.results()).for_each(|it: Value| it.set_type(signless(it.r#type())));
        if let Some(types) = op.signature() {
            let [ins, outs] =
                [types.0, types.1].map(|it| it.into_iter().map(signless).collect_vec());
            // They are for XLA: layouts, shardings, and which buffers it may reuse.
            ["arg_attrs", "res_attrs"].into_iter().for_each(|it| op.remove_attribute(it));
            op.set_attribute("function_type", type_attr(function_type(&ins, &outs)));
        }
        if matches!(op.name(), "stablehlo.constant" | "arith.constant")
            && let Some(value) =
                op.attribute("value").and_then(|it| relabelled(it, op.result().r#type()))
        {
            op.set_attribute("value", value);
        }
    }
}
