//! Plans a request's lowering ahead of its compile.
//!
//! That takes a process of its own. Some passes number symbols from a global counter, so the steps
//! after a rehearsal would not be those that their pipeline gives.

use crate::{Settings, census::Census, planner::search, read_pipeline, replay::Replay};
use itertools::Itertools;
use lowerdeck_api::{Diagnostic, Kind, Language, Request, Severity, StepKind};
use lowerdeck_mlir::survive;
use lowerdeck_text::{has, matches, pipeline::Entry, words::regex};
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::{
    mem::ManuallyDrop,
    sync::LazyLock,
    time::{Duration, Instant},
};

/// After this long `auto` stops looking ahead, and takes each rule's first way on trust.
pub const PLANNING: Duration = Duration::from_secs(3);

#[derive(Default, Serialize, Deserialize)]
pub struct Rehearsal {
    /// What follows the given passes. If no way lowers the module, it ends with the pass whose
    /// failure says why.
    pub(crate) pipeline: String,
    /// False if time ran out first.
    pub(crate) is_complete: bool,
    pub(crate) warning: Option<Diagnostic>,
}

/// Whether a request leaves passes to us, and has anything to find out. The rules for `tf` ops are
/// known to work, and a template should not wait for them twice.
pub fn needs_rehearsal(request: &Request) -> bool {
    let only_tf_ops = request.source.as_deref().is_none_or(names_only_tf_ops);
    let is_template = only_tf_ops && (request.elem_type.is_some() || request.kernel.is_some());
    request.language != Language::Log
        && request.until != Some(StepKind::Source)
        && read_pipeline(&Request { pipeline: request.pipeline.clone(), ..Request::default() })
            .is_ok_and(|it| it.rest.is_some() && !(is_template && it.entries.is_empty()))
}

/// From the text, since the server parses none. A dot in a comment costs only a rehearsal.
fn names_only_tf_ops(source: &str) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| regex(r"\b[a-z]\w*\.[A-Za-z_]\w*"));
    let mut names = NAME.find_iter(source).map(|name| name.as_str());
    has(source, "tf.")
        && names.all(|name| matches("tf.* tf_type.* func.* llvm.emit_c_interface", name))
}

pub fn rehearse(request: &Request, settings: &Settings) -> Option<Rehearsal> {
    let deadline = Instant::now() + PLANNING;
    let mut replay = Replay::open(request, settings)?;
    let planner = replay.planner(&Census::with_marks(&replay.root().walk()));
    replay.run_given()?;
    let start = replay.trial();
    if start.census.has_unregistered() {
        return None;
    }
    let plan = search(&start, &planner, deadline);
    let failure = plan.cause().filter(|_| !plan.lowers && !plan.cut_short);
    let entries = failure.map_or(&plan.entries, |failure| &failure.entries);
    let script = plan.failures.first().and_then(|failure| failure.entries.first());
    let skipped =
        script.filter(|&it| it.name == "transform-interpreter" && entries.first() != Some(it));
    Some(Rehearsal {
        pipeline: entries.iter().join(","),
        is_complete: !plan.cut_short,
        warning: skipped.map(|script| explain_skipping(script, &mut replay)),
    })
}

/// A script is the person's own work, so they hear why it is left out.
fn explain_skipping(script: &Entry, replay: &mut Replay) -> Diagnostic {
    let copy = ManuallyDrop::new(replay.root().copy_module());
    survive(|| replay.task.toolchain.stages(script).map(|stages| stages[0].run(copy.root(), 0)));
    let reason = replay.reporter.take_mlir().into_iter().find(|it| it.severity == Severity::Error);
    let position = reason.as_ref().and_then(|raised| replay.reporter.position_of(raised.location));
    let reason = reason.map_or("it crashes or makes invalid IR".into(), |raised| raised.message);
    let message = format!("`auto` leaves out the transform script, which fails: {reason}");
    Diagnostic::warning(Kind::PassFailed, message).of_pass(&script.name).at(position)
}
