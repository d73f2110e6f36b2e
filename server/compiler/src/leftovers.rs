//! Says what stands between a module and LLVM IR.

use crate::{auto, census::Census, ir::Op, report::Reporter};
use itertools::Itertools;
use lowerdeck_api::{Diagnostic, Fix};

const CAST: &str = "builtin.unrealized_conversion_cast";
const MAX_NAMED: usize = 12;

/// One error for each kind of op that is left. `planned` says that `auto` chose the passes.
pub fn describe(census: &Census, planned: bool, reporter: &Reporter<'_>) -> Vec<Diagnostic> {
    // Casts and terminators go when the ops around them do, so they are named only if alone.
    let follows = |name: &str| name == CAST || name.ends_with("yield") || name.ends_with("return");
    let (followers, causes): (Vec<_>, Vec<_>) = census.leftovers().partition(|(n, _)| follows(n));
    let named = if causes.is_empty() { followers } else { causes };

    let errors = named.into_iter().take(MAX_NAMED).map(|(name, tally)| {
        let others = if tally.count > 1 { format!(" ({} times)", tally.count) } else { "".into() };
        let advice = match auto::passes_for(tally.first) {
            _ if planned => " `auto` knows no pass that takes it.".into(),
            Some(passes) => format!(" `{passes}` takes it."),
            None => String::new(),
        };
        Diagnostic::error(format!(
            "The pipeline stops short of the LLVM dialect: `{name}` is left{others}.{advice}"
        ))
        .at(reporter.position_of(tally.first.location()))
    });
    let mut errors = errors.sorted_by_key(|error| error.line.unwrap_or(usize::MAX)).collect_vec();
    if let Some(first) = errors.first_mut().filter(|_| !planned) {
        let pipeline = Some("auto".into());
        first.fix = Some(Box::new(Fix { label: "Use auto".into(), pipeline, ..Fix::default() }));
    }
    errors
}

/// For a pass that gave up on an op: names the op, and the passes that `auto` would give it to.
pub fn advice_at(op: Op, failed: &str) -> Option<String> {
    let passes = auto::passes_for(op).filter(|passes| !passes.starts_with(failed))?;
    Some(format!(". For `{}`, `auto` runs `{passes}`.", op.name()))
}

/// An op whose constant was left out when the IR was printed.
pub fn elided_constant(ops: &[Op]) -> Option<Op> {
    let is_elided = |op: &&Op| {
        let value = op.attribute("value").filter(|value| crate::ir::is_resource(*value));
        value.is_some_and(|value| value.to_string().starts_with("dense_resource<__elided__>"))
    };
    ops.iter().find(is_elided).copied()
}
