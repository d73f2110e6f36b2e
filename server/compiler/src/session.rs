//! One request, from its text to its program.

use crate::{
    Event, Outcome, Rehearsal, Settings, Stop, backend, foreign, lowering::Lowering,
    report::Reporter, source, task::Task, toolchain, weights,
};
use itertools::Itertools;
use lowerdeck_api::{Language, Request, StepKind};
use lowerdeck_passes::checks::Risk;
use lowerdeck_runtime::{Program, checks::Checks};
use lowerdeck_text::log::{self, Item};

/// Compiles as far as the request asks, and tells `sink` of each step after step 0. `auto` begins
/// with the passes that the rehearsal has found.
pub fn compile(
    request: &Request,
    settings: &Settings,
    rehearsal: Rehearsal,
    sink: &mut dyn FnMut(Event),
) -> Outcome {
    toolchain::initialize();
    if request.until == Some(StepKind::Source) {
        return Err(Stop::as_asked());
    }
    if request.language == Language::Log {
        return show_log(request, sink);
    }
    let request = &weights::or_restored(request, settings);
    let (task, source) = Task::read(request, settings).map_err(|error| {
        sink(Event::Diagnostic(error));
        Stop::Reported
    })?;
    let reporter = &mut Reporter::new(source, task.rewriter.clone(), sink);
    follow(&task, rehearsal, reporter).map_err(|stop| reporter.settle(stop))
}

fn follow(task: &Task, rehearsal: Rehearsal, reporter: &mut Reporter<'_>) -> Outcome {
    // Read the source, or show what a tool did with it and read what that has left.
    let warnings = task.reading.warnings.iter().unique_by(|it| &it.message);
    warnings.for_each(|it| reporter.report(it.clone()));
    if let Some(visit) = &task.visit {
        let dialects = foreign::show(visit, reporter)?;
        foreign::check_readiness(&dialects, &visit.toolchain.name, task.takes_over)?;
    }
    let (module, parsed) = source::read(task, reporter)?;
    if task.reading.rest.is_some() {
        source::refuse_loose_ops(&module, task, reporter)?;
    }
    let checks = match Risk::of(module.root(), &task.reading.entries) {
        Risk::None if task.visit.is_none() => Checks::Needless,
        _ => Checks::Due,
    };

    // Run the given passes, and then those that the planner chooses.
    let mut lowering = Lowering::start(module, parsed, task, reporter);
    let planner = task.reading.rest.map(|mode| lowering.planner(mode));
    lowering.run(task.reading.entries.clone())?;
    match planner {
        Some(_) if lowering.is_for_cpp() => lowering.run_to_emitc()?,
        Some(planner) => lowering.run_planned(planner, rehearsal)?,
        None => {}
    }
    lowering.tell_passes();
    if task.request().until == Some(StepKind::Mlir) {
        return Err(Stop::as_asked());
    }

    // Hand over to the back end that the result is for.
    if lowering.is_for_cpp() {
        return Err(lowering.finish_in_cpp());
    }
    let program = backend::generate(lowering.finish()?, task, reporter)?;
    Ok(Program { checks, ..program })
}

fn show_log(request: &Request, sink: &mut dyn FnMut(Event)) -> Outcome {
    sink(Event::Begin("reading the log".into()));
    log::read(request.source.as_deref().unwrap_or_default(), &mut |item| match item {
        Item::Pass { .. } => {}
        Item::Step(step) => sink(Event::Step(step)),
        Item::Diagnostic(diagnostic) => sink(Event::Diagnostic(diagnostic)),
    });
    Err(Stop::cannot_run("A log is only shown: there is nothing to run."))
}
