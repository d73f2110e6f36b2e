//! The values of the tf ops' derived attributes, which the printed IR does not show.

use crate::dialects;
use lowerdeck_api::{Derived, DerivedAttribute, Position};
use lowerdeck_mlir::{Attribute, Location, Op};
use lowerdeck_text::words::regex;
use melior::ir::attribute::DictionaryAttribute;
use regex::Regex;
use std::sync::LazyLock;

/// Every trace carries these, whether or not anyone looks.
const MAX_OPS: usize = 1000;

/// A tf op has only the generic form, and is printed at the start of a line.
static TF_OP: LazyLock<Regex> = LazyLock::new(|| regex(r#"^ *(?:%[^"]* = )?"tf\."#));

/// `ops` are all of a verified module's, in the order of its `text`.
pub fn derived_attributes(
    ops: &[Op],
    text: &str,
    position_of: impl Fn(Location) -> Option<Position>,
) -> Vec<Derived> {
    let lines = text.lines().zip(1..).filter(|(line, _)| TF_OP.is_match(line));
    let tf_ops = ops.iter().filter(|op| op.name().starts_with("tf."));
    let derived = tf_ops.zip(lines).map(|(&op, (_, line))| Derived {
        op: op.name().to_owned(),
        line,
        source_line: position_of(op.location()).map(|place| place.line),
        attributes: attributes(op),
    });
    derived.filter(|op| !op.attributes.is_empty()).take(MAX_OPS).collect()
}

fn attributes(op: Op) -> Vec<DerivedAttribute> {
    let all = DictionaryAttribute::try_from(dialects::derived(op)).expect("a dictionary");
    let attribute = |(name, value): (melior::ir::Identifier<'_>, Attribute)| {
        let name = name.as_string_ref().as_str().unwrap_or_default().to_owned();
        DerivedAttribute { name, value: value.to_string() }
    };
    (0..all.len()).flat_map(|index| all.element(index)).map(attribute).collect()
}
