//! How a module says which of its ops are scheduled.

use lowerdeck_mlir::{Op, string_attr};

/// A scheduled op's name, by which a script finds it. It also vouches that the op's buffers are
/// apart.
pub const NAME: &str = "kernel.name";
/// Marks a module that has had such ops.
pub const SCHEDULED: &str = "kernel.scheduled";

pub fn name_of(op: Op) -> Option<String> {
    op.text_attribute(NAME)
}

pub fn set_name(op: Op, name: &str) {
    op.set_attribute(NAME, string_attr(name));
}

pub fn is_named(op: Op) -> bool {
    op.dialect() == "linalg" && op.attribute(NAME).is_some()
}

/// The names of those that a script has given it.
pub fn sizes(op: Op) -> Vec<String> {
    let names = op.attributes().into_iter().map(|(name, _)| name);
    let names = names.filter_map(|it| it.as_string_ref().as_str().ok().map(String::from));
    names.filter(|it| it.starts_with("cpu.") || it.starts_with("gpu.")).collect()
}

pub fn has_sizes(op: Op) -> bool {
    !sizes(op).is_empty()
}

/// It is then an op like any other.
pub fn forget(op: Op) {
    sizes(op).iter().map(String::as_str).chain([NAME]).for_each(|name| op.remove_attribute(name));
}

pub fn all(module: Op) -> Vec<Op> {
    module.walk().into_iter().filter(|&op| is_named(op)).collect()
}
