//! MLIR's diagnostics have a message and no kind. This is the one place that reads their English.
//!
//! `tests/suite/prose.rs` has MLIR say each of these, so a new wording fails there.

use crate::words::regex;

/// What a message of MLIR's or of `mlir-pdll`'s says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Said<'a> {
    /// Of an op in generic form, a type or an attribute. The message may name the dialect.
    UnregisteredDialect(Option<&'a str>),
    /// An op of this unknown dialect is in its custom form.
    UnreadableDialect(&'a str),
    /// A dialect that is there has no such op.
    UnknownOp,
    Redefinition,
    NullOperand,
    /// A note that repeats the op in generic form.
    CurrentOperation,
    BadInclude,
    /// An included `.td` file does not define ops.
    NoOpClass,
    /// A part of a PDLL match is not linked to its root.
    UnlinkedMatch,
    UndefinedReference,
    /// The parser has met a value that nothing defines.
    UndefinedValue,
    /// An op takes a value as this type, which is not the one that it has.
    UsedAs(&'a str),
}

/// By a part of the message.
const WORDINGS: [(&str, Said<'_>); 11] = [
    ("undeclared SSA value", Said::UndefinedValue),
    ("unregistered operation", Said::UnknownOp),
    ("is unknown", Said::UnknownOp),
    ("redefinition", Said::Redefinition),
    ("null operand", Said::NullOperand),
    ("include file", Said::BadInclude),
    ("expected include filename", Said::BadInclude),
    ("The class 'Op' is not defined", Said::NoOpClass),
    ("expected a bindable user", Said::UnlinkedMatch),
    ("connected component", Said::UnlinkedMatch),
    ("undefined reference", Said::UndefinedReference),
];

pub fn read(message: &str) -> Option<Said<'_>> {
    if message.starts_with("see current operation") {
        return Some(Said::CurrentOperation);
    }
    if let Some(rest) = message.strip_prefix("Dialect `") {
        return Some(Said::UnreadableDialect(rest.split('\'').next()?));
    }
    if let Some((_, types)) = message.split_once("different type than prior uses: '") {
        return Some(Said::UsedAs(types.rsplit_once("' vs '")?.0));
    }
    if message.contains("unregistered dialect") {
        let named = regex(r#"[#!]"?(\w+)"#).captures(message).and_then(|found| found.get(1));
        return Some(Said::UnregisteredDialect(named.map(|name| name.as_str())));
    }
    WORDINGS.iter().find(|(part, _)| message.contains(part)).map(|&(_, said)| said)
}

/// Whether a verifier's or a pass's message is about an op of this name.
pub fn names_op(message: &str, op: &str) -> bool {
    message.contains(&format!("'{op}'"))
}

/// The op to nest a pass under, if a tool has refused to run it on a module.
pub fn anchor_wanted(printed: &str) -> Option<&str> {
    let named = printed.split_once("restricted to '").and_then(|it| it.1.split('\'').next());
    named.or(printed.contains("unable to schedule pass").then_some("func.func"))
}

/// Whether a tool has refused a pipeline for a pass that it does not have.
pub fn tells_of_unknown_pass(printed: &str) -> bool {
    printed.contains("does not refer to a registered pass")
}

/// Whether a process has printed what LLVM, libstdc++ or Rust do when an allocation fails.
pub fn tells_of_no_memory(printed: &str) -> bool {
    let signs = ["out of memory", "Allocation failed", "bad_alloc", "memory allocation of"];
    signs.iter().any(|sign| printed.contains(sign))
}

/// Whether a warning is of a tiling that has given one output's terms to several threads.
pub fn tells_of_a_race(message: &str) -> bool {
    message.contains("tiling is not thread safe")
}
