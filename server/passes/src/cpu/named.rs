//! How a module says which of its ops are scheduled.

use lowerdeck_mlir::{Op, string_attr};

/// A scheduled op's name, by which a script finds it. It also vouches that the op's buffers are
/// apart.
pub const NAME: &str = "cpu.name";
/// Marks a module that has had such ops.
pub const SCHEDULED: &str = "cpu.scheduled";

pub fn name_of(op: Op) -> Option<String> {
    op.text_attribute(NAME)
}

pub fn set_name(op: Op, name: &str) {
    op.set_attribute(NAME, string_attr(name));
}

pub fn is_named(op: Op) -> bool {
    op.dialect() == "linalg" && op.attribute(NAME).is_some()
}

/// Whether a script has given it a size.
pub fn has_sizes(op: Op) -> bool {
    let mut names = op.attributes().into_iter().map(|(name, _)| name);
    names.any(|it| it.as_string_ref().as_str().is_ok_and(|it| it != NAME && it.starts_with("cpu.")))
}

pub fn all(module: Op) -> Vec<Op> {
    module.walk().into_iter().filter(|&op| is_named(op)).collect()
}
