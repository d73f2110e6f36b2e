//! Reads a tool's last module into our MLIR. It comes as text, since bytecode differs by release.

use super::{steps::blame, types::note_types, visit::Visit};
use crate::{
    Stop,
    report::{Reporter, timed_step},
};
use cpu_time::ThreadTime;
use itertools::Itertools;
use lowerdeck_api::{Diagnostic, Kind, Step, StepKind, Toolchain};
use lowerdeck_mlir::{Module, context, has_dialect};
use lowerdeck_text::{
    upgrade::upgrade,
    words::{self, regex},
};
use std::{borrow::Cow, collections::BTreeMap};

const SUMMARY: &str = "Read the tool's module into Lowerdeck's own MLIR";

/// Stops a trace whose last step, of these dialects, we cannot go on from. Unless the pipeline has
/// more for us to do, that takes the LLVM dialect.
pub fn check_readiness(
    dialects: &BTreeMap<String, usize>,
    tool: &str,
    has_more: bool,
) -> Result<(), Stop> {
    let fits = |name: &str| match has_more {
        true => name == "stablehlo" || (name != "chlo" && has_dialect(name)),
        false => matches!(name, "builtin" | "llvm"),
    };
    let left = dialects.keys().filter(|it| !fits(it)).map(|it| format!("`{it}`")).collect_vec();
    if left.is_empty() {
        return Ok(());
    }
    let (left, advice) = (words::list(left, "and"), "Add the passes that lower them");
    let error =
        |rest| Diagnostic::error(Kind::NotLowered, format!("`{tool}` leaves ops of {left}{rest}"));
    Err(match has_more {
        true => error(format!(", which Lowerdeck does not have. {advice} to upstream's dialects."))
            .into(),
        false => Stop::Short(vec![error(format!(". {advice}, or end the pipeline with `auto`."))]),
    })
}

/// Gives the verified module and its step, which the caller sends.
pub fn take_over(visit: &Visit, reporter: &mut Reporter<'_>) -> Result<(Module, Step), Stop> {
    reporter.begin(Toolchain::HAND_OVER);
    if visit.handed.failure.is_some() {
        return Err(blame(visit, &visit.handed, Kind::PassFailed, None, reporter));
    }
    let (start, mut text) = (ThreadTime::now(), Cow::from(&visit.handed.stdout));
    context().set_allow_unregistered_dialects(true);
    // Each such buffer was made for one op of torch's, and nothing else sees it.
    if visit.entries.iter().any(|it| it.contains("iree-linalg-ext-to-loops")) {
        text = regex(r"(bufferization\.to_tensor %\S+) :")
            .replace_all(&text, "$1 restrict :")
            .into_owned()
            .into();
    }
    let parse = |text: &str| {
        Module::parse(text, Toolchain::HAND_OVER, None).filter(|it| it.root().verify())
    };
    let module = parse(&text).or_else(|| {
        reporter.take_mlir();
        parse(&upgrade(&text).apply(&text))
    });
    let Some(module) = module else {
        let raised = reporter.take_mlir().into_iter().next();
        let (position, cause) =
            raised.map(|it| (reporter.position_of(it.location), it.message)).unwrap_or_default();
        let message = format!(
            "Lowerdeck's MLIR cannot read what `{}` has made: {cause}",
            visit.toolchain.name
        );
        return Err(Diagnostic::error(Kind::NotLowered, message).at(position).into());
    };
    let unknown = module
        .root()
        .walk()
        .into_iter()
        .filter(|op| !op.is_registered() && op.dialect() != "stablehlo")
        .collect_vec();
    if let Some(&first) = unknown.first() {
        let names = words::list(
            unknown.iter().map(|op| op.name()).unique().take(10).map(|it| format!("`{it}`")),
            "and",
        );
        let message = format!(
            "Lowerdeck cannot take the module over from `{}`, as it does not have {names}.",
            visit.toolchain.name
        );
        return Err(Diagnostic::error(Kind::NotLowered, message)
            .of_op(first.name())
            .at(reporter.position_of(first.location()))
            .into());
    }
    note_types(module.root(), visit);
    let step = timed_step(Toolchain::HAND_OVER, SUMMARY, StepKind::Mlir, start.elapsed());
    Ok((module, Step { pass_index: Some(visit.entries.len()), ..step }))
}
