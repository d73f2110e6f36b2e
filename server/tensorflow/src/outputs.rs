//! The outputs of the ops that we know. A GraphDef leaves them to TensorFlow's list of ops.

use crate::tfg::{Attributes, UNKNOWN, items};
use lowerdeck_mlir::{Attribute, Type, TypeExt, TypeLike, attribute_type, ty};
use melior::ir::attribute::{IntegerAttribute, TypeAttribute};

/// A number in a graph's text can ask for any amount of these.
pub const MAX_OUTPUTS: usize = 10_000;

/// One output of an op, which may be a list of tensors.
#[derive(Clone, Copy)]
pub struct Output<'a> {
    /// What a function's nodes call it. Only an op of several outputs needs one.
    pub name: &'a str,
    /// The attribute that holds its type, or its list of types.
    pub type_attr: &'a str,
    /// Its type where the node has no such attribute.
    pub default: &'a str,
    /// The attribute that says how many tensors of that type it is.
    pub number_attr: &'a str,
}

const fn typed(type_attr: &'static str, default: &'static str) -> Output<'static> {
    Output { name: "", type_attr, default, number_attr: "" }
}

const fn named(name: &'static str, output: Output<'static>) -> Output<'static> {
    Output { name, ..output }
}

const T: Output<'_> = typed("T", UNKNOWN);
const STATISTIC: Output<'_> = typed("U", "f32");
const SPLITS: Output<'_> = typed("Tsplits", "i64");

/// Any other op that lowers has one output, of type `T`.
#[rustfmt::skip]
const OUTPUTS: &[(&str, &[Output<'_>])] = &[
    ("NoOp", &[]),
    ("Placeholder PlaceholderV2 PlaceholderWithDefault Const", &[typed("dtype", UNKNOWN)]),
    ("PartitionedCall StatefulPartitionedCall If StatelessIf", &[typed("Tout", UNKNOWN)]),
    ("While StatelessWhile", &[T]),
    ("Cast", &[typed("DstT", UNKNOWN)]),
    ("Equal NotEqual Less LessEqual Greater GreaterEqual", &[typed("", "i1")]),
    ("IsFinite IsInf IsNan LogicalAnd LogicalOr LogicalNot", &[typed("", "i1")]),
    ("Real Imag Angle ComplexAbs", &[typed("Tout", "f32")]),
    ("Complex", &[typed("Tout", "complex<f32>")]),
    ("FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", &[
        named("y", T),
        named("batch_mean", STATISTIC),
        named("batch_variance", STATISTIC),
        named("reserve_space_1", STATISTIC),
        named("reserve_space_2", STATISTIC),
    ]),
    ("RaggedRange", &[
        named("rt_nested_splits", SPLITS),
        named("rt_dense_values", typed("T", "i32")),
    ]),
    ("RaggedGather", &[
        named("output_nested_splits", Output { number_attr: "OUTPUT_RAGGED_RANK", ..SPLITS }),
        named("output_dense_values", typed("Tvalues", UNKNOWN)),
    ]),
    ("SerializeSparse", &[typed("out_type", "!tf_type.string")]),
    ("OptionalNone OptionalFromValue CompressElement", &[typed("", "!tf_type.variant")]),
    ("OptionalGetValue UncompressElement", &[typed("output_types", UNKNOWN)]),
];

/// `lowers` says that there are tf ops for it.
pub fn outputs_of(op: &str, lowers: bool) -> Option<&'static [Output<'static>]> {
    let row = OUTPUTS.iter().find(|(ops, _)| ops.split(' ').any(|known| known == op));
    row.map(|(_, outputs)| *outputs).or(lowers.then_some(&[T]))
}

impl Output<'_> {
    /// The element type of each of its tensors, in a node with these attributes.
    pub fn elements(&self, attributes: &Attributes) -> Vec<Type> {
        let as_type = |it: Attribute| {
            let given = TypeAttribute::try_from(it).ok().map(|it| it.value());
            let is_element = |of: &Type| !of.is_shaped() && of.elem_type().is_some();
            given.filter(|of| is_element(of) || of.to_string().starts_with("!tf_type."))
        };
        let given = attributes.get(self.type_attr).map(|&it| items(it).unwrap_or(vec![it]));
        let types = given.map_or(vec![ty(self.default)], |given| {
            given.into_iter().map(|it| as_type(it).unwrap_or_else(|| ty(UNKNOWN))).collect()
        });
        let number = attributes.get(self.number_attr).and_then(|&it| it.try_into().ok());
        let number = number.map_or(1, |it: IntegerAttribute<'_>| it.value());
        let count = types.len() * number.clamp(0, MAX_OUTPUTS as i64) as usize;
        types.into_iter().cycle().take(count.min(MAX_OUTPUTS)).collect()
    }
}

/// Tensors of a node's element types, with the shapes that its attributes tell.
pub fn tensors(op: &str, elements: &[Type], attributes: &Attributes) -> Vec<Type> {
    let own = attributes.get("value").filter(|_| op == "Const").map(|&it| attribute_type(it));
    if let Some(constant) =
        own.filter(|of| of.is_tensor() && (elements == [of.element()] || elements == [ty(UNKNOWN)]))
    {
        return vec![constant];
    }
    let shapes = match op {
        "Placeholder" | "PlaceholderV2" => attributes.get("shape").map(|&shape| vec![shape]),
        "OptionalGetValue" | "UncompressElement" => {
            attributes.get("output_shapes").and_then(|&list| items(list))
        }
        _ => None,
    };
    let shapes = shapes.or_else(|| items(*attributes.get("_output_shapes")?)).unwrap_or_default();
    let tensor = |(index, element): (usize, &Type)| {
        let shape = shapes.get(index).map(ToString::to_string).unwrap_or_default();
        let sizes = shape.strip_prefix("#tf_type.shape<").and_then(|it| it.strip_suffix('>'));
        let sizes = sizes.unwrap_or("*");
        ty(&format!("tensor<{sizes}{}{element}>", if sizes.is_empty() { "" } else { "x" }))
    };
    elements.iter().enumerate().map(tensor).collect()
}
