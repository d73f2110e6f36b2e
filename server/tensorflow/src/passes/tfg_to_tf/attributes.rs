//! The attributes that the ops which lower may have. Any other might change what a node means.

use crate::tfg::Attributes;
use lowerdeck_mlir::{AttributeLike, attr};
use lowerdeck_text::words;

/// Beside `T`, and those that begin with `_`, which are notes of TensorFlow's tools to each other.
#[rustfmt::skip]
const KNOWN: &[(&str, &str)] = &[
    ("Const", "dtype value"),
    ("PlaceholderWithDefault", "dtype shape"),
    ("PreventGradient", "message"),
    ("AddN", "N"),
    ("AccumulateNV2", "N shape"),
    ("BiasAdd", "data_format"),
    ("Cast", "SrcT DstT Truncate"),
    ("Equal NotEqual", "incompatible_shape_error"),
    ("Real Imag Angle ComplexAbs Complex", "Tout"),
    ("LeakyRelu", "alpha"),
    ("RaggedRange", "Tsplits"),
    ("RaggedGather", "Tvalues Tindices Tsplits PARAMS_RAGGED_RANK OUTPUT_RAGGED_RANK"),
    ("SerializeSparse", "out_type"),
    ("OptionalFromValue", "Toutput_types"),
    ("OptionalGetValue UncompressElement", "output_types output_shapes"),
    ("CompressElement", "input_types"),
];

/// Those that change an op's meaning, each with the one value that lowers.
const FIXED: [(&str, &str); 2] = [("data_format", "\"NHWC\""), ("Truncate", "false")];

/// Says in a sentence why the node's kernel would not do what its attributes ask.
pub fn check(op: &str, attributes: &Attributes) -> Result<(), String> {
    let row = KNOWN.iter().find(|(ops, _)| ops.split(' ').any(|known| known == op));
    let known = row.into_iter().flat_map(|(_, names)| names.split(' ')).chain(["T"]);
    let is_known = |name: &str| name.starts_with('_') || known.clone().any(|it| it == name);
    if let Some(name) = attributes.keys().find(|name| !is_known(name)) {
        let near = words::did_you_mean(name, known.clone());
        return Err(format!(
            "Lowerdeck does not know its attribute `{name}`, which may change what it \
             computes.{near}"
        ));
    }
    if attributes.get("alpha").is_some_and(|alpha| !alpha.is_float()) {
        return Err("Its `alpha` must be a float.".into());
    }
    let differs =
        |(name, only): &&(&str, &str)| attributes.get(*name).is_some_and(|&it| it != attr(only));
    let other = FIXED.iter().find(differs);
    other.map_or(Ok(()), |(name, only)| Err(format!("It has a kernel only for `{name} = {only}`.")))
}
