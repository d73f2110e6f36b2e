//! From PDLL to a module of PDL patterns, on either side of `mlir-pdll`.
//!
//! MLIR's libraries lack the PDLL parser, so the pool runs that tool and the job reads its output.

use super::places::{FILE, location, offset_of};
use lowerdeck_api::Severity;
use lowerdeck_mlir::{Attribute, Location, Module, Op, Raised, Type, context, listen, type_attr};
use lowerdeck_text::{
    prose::{self, Said},
    source::Source,
    words::regex,
};
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// What `mlir-pdll -x mlir` printed, with no folder in the name of [`FILE`].
#[derive(Clone, Serialize, Deserialize)]
pub struct Translation {
    /// `None` if it failed.
    pub pdl: Option<String>,
    pub stderr: String,
}

static LITERAL: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"((attr|type)\s*<\s*")((?:[^"\\\n]|\\.)*)""#));

const INCLUDES: &str = "Only MLIR's own `.td` files can be included, such as \
    `mlir/Dialect/Arith/IR/ArithOps.td`, and `tf/TFOps.td` for the `tf` ops.";

/// The text to give to the tool. That knows no dialect, and crashes on `type<"!llvm.ptr">` as on a
/// mistyped literal, so each literal gives way to a plain one of its length.
pub fn pdll_input(text: &str) -> String {
    let masked = |found: &Captures<'_>| {
        let plain = if &found[2] == "attr" { "0" } else { "i1" };
        let padding = " ".repeat(found[3].len().saturating_sub(plain.len()));
        format!("{}{plain}{padding}\"", &found[1])
    };
    LITERAL.replace_all(&Source::new(text, None).text, masked).into_owned()
}

/// The verified patterns.
pub fn read(source: &Source, translation: Option<&Translation>) -> Result<Module, Vec<Raised>> {
    let untranslated = || vec![Raised::error("`mlir-pdll` has not read this.", location(1, 1))];
    let Translation { pdl, stderr } = translation.ok_or_else(untranslated)?;
    let pdl = pdl.as_ref().ok_or_else(|| tool_errors(source, stderr))?;
    let (module, errors) = listen(|| Module::parse(pdl, FILE, None));
    let module = module.ok_or(errors)?;
    let root = module.root();
    let mut errors: Vec<_> = root.walk().into_iter().filter_map(|op| check(op, source)).collect();
    // A constraint is written out again in each pattern that calls it.
    errors.sort_by_key(|error| offset_of(source, error.location));
    errors.dedup_by_key(|error| error.location);
    if errors.is_empty() {
        errors = listen(|| root.verify()).1;
    }
    if errors.is_empty() { Ok(module) } else { Err(errors) }
}

/// What to add to one of the tool's messages.
fn hint(said: Said<'_>) -> Option<&'static str> {
    Some(match said {
        Said::BadInclude => INCLUDES,
        Said::NoOpClass => "Include a file that defines ops, not a part of one.",
        Said::UnlinkedMatch => "Each part of a match must be linked to the op that is rewritten.",
        Said::UndefinedReference => "A variable is declared where it is first used: `x: Value`.",
        _ => return None,
    })
}

fn tool_errors(source: &Source, stderr: &str) -> Vec<Raised> {
    let line = regex(r#"(?m)^(?:(?:loc\(")?(\S+?)"?:(\d+):(\d+)\)?: )?(error|note): (.*)$"#);
    // What is not in the patterns themselves is in a file that they include.
    let include = source.text.lines().position(|line| line.trim_start().starts_with("#include"));
    let elsewhere = location(include.unwrap_or(0) + 1, 1);
    let is_script = source.text.contains("transform.") && !source.text.contains("Pattern");
    let raised = line.captures_iter(stderr).filter_map(|found| {
        let is_here = found.get(1).is_some_and(|file| file.as_str() == FILE);
        let place = || Some(location(found[2].parse().ok()?, found[3].parse().ok()?));
        let (place, message) = (is_here.then(place).flatten(), &found[5]);
        if &found[4] == "note" {
            let place = place.filter(|_| prose::read(message) != Some(Said::CurrentOperation))?;
            return Some(Raised::new(Severity::Note, message, place));
        }
        let language = "This looks like a transform script: choose that language.";
        let hint = is_script.then_some(language).or(prose::read(message).and_then(hint));
        let message = hint.map_or(message.to_owned(), |hint| format!("{message}. {hint}"));
        Some(Raised::error(message, place.unwrap_or(elsewhere)))
    });
    let mut raised: Vec<_> = raised.collect();
    if !raised.iter().any(Raised::is_error) {
        raised.push(Raised::error(format!("`mlir-pdll` failed: {}", stderr.trim()), elsewhere));
    }
    raised
}

/// Also gives a literal its real value, and loads the dialect of an op that is named.
fn check(op: Op, source: &Source) -> Option<Raised> {
    let message = match op.name() {
        "pdl.attribute" | "pdl.type" => restore_literal(op, source).err()?,
        "pdl.operation" => unknown_op(&op.text_attribute("opName")?)?,
        "pdl.apply_native_constraint" => format!(
            "`{}` is a native constraint, and its C++ cannot run here. Match ops, values and \
             literals instead: `Value<type<\"i32\">>`, `attr<\"0 : i32\">`.",
            op.text_attribute("name")?
        ),
        "pdl.apply_native_rewrite" => format!(
            "`{}` is a native rewrite, and its C++ cannot run here. Give it a body in PDLL, \
             which builds ops with `op<...>`.",
            op.text_attribute("name")?
        ),
        _ => return None,
    };
    Some(Raised::error(message, op.location()))
}

fn restore_literal(op: Op, source: &Source) -> Result<(), String> {
    let Some(found) = literal_at(op.location(), source) else { return Ok(()) };
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| regex(r#"\\(["\\])"#));
    let text = ESCAPE.replace_all(found[3].trim(), "$1");
    let (name, what, (value, errors)) = match &found[2] {
        "attr" => ("value", "an attribute", listen(|| Attribute::parse(context(), &text))),
        _ => ("constantType", "a type", listen(|| Type::parse(context(), &text).map(type_attr))),
    };
    let reason = errors.first().map_or("", |error| &error.message);
    op.set_attribute(name, value.ok_or_else(|| format!("`{text}` is not {what}: {reason}"))?);
    Ok(())
}

fn literal_at(at: Location, source: &Source) -> Option<Captures<'_>> {
    let rest = &source.text[offset_of(source, at)?..];
    let may_be = rest.starts_with("attr") || rest.starts_with("type");
    may_be.then(|| LITERAL.captures(rest))?.filter(|it| it.get(0).is_some_and(|it| it.start() == 0))
}

fn unknown_op(name: &str) -> Option<String> {
    let dialect = name.split('.').next()?;
    context().get_or_load_dialect(dialect);
    let is_known = context().is_registered_operation(name);
    (!is_known && !context().allow_unregistered_dialects()).then(|| {
        format!("There is no op `{name}`. Check its spelling, or allow unregistered dialects.")
    })
}
