//! From the submitted text to a verified module.

mod explain;
mod parse;
mod snippet;
mod upgrade;

pub use snippet::loose_ops;

use crate::{
    Stop, foreign,
    report::{Reporter, timed_step},
    task::Task,
    weights,
};
use cpu_time::ThreadTime;
use lowerdeck_api::{Diagnostic, Kind, Language, Request, Step, StepKind};
use lowerdeck_mlir::{Module, context, definitions};
use lowerdeck_tensorflow::graph;
use lowerdeck_text::log;

/// Gives the module and its step, which the caller sends. Text in an older syntax gets a step
/// before that one, which is sent here.
pub fn read(task: &Task, reporter: &mut Reporter<'_>) -> Result<(Module, Step), Stop> {
    let request = task.request();
    context().set_allow_unregistered_dialects(request.allow_unregistered);
    let (module, step) = match (&task.visit, request.language) {
        (Some(visit), _) => foreign::take_over(visit, reporter)?,
        (_, Language::Graphdef) => read_graph(reporter)?,
        _ => read_mlir(request, reporter)?,
    };
    if !weights::put_in(&module, &task.weights) {
        let message = "A constant in hex does not have the digits that its type calls for.";
        return Err(Diagnostic::error(Kind::Syntax, message).into());
    }
    Ok((module, step))
}

/// `auto` and `plain` lower functions, and would drop or choke on ops that stand in none.
pub fn refuse_loose_ops(module: &Module, task: &Task, reporter: &Reporter<'_>) -> Result<(), Stop> {
    let has_none = task.visit.is_none() && definitions(module.root()).next().is_none();
    let error = has_none.then(|| loose_ops(module, task.request(), reporter)).flatten();
    error.map_or(Ok(()), |error| Err(error.into()))
}

fn read_mlir(request: &Request, reporter: &mut Reporter<'_>) -> Result<(Module, Step), Stop> {
    let is_template = request.kernel.is_some() || request.elem_type.is_some();
    let (name, summary) = match is_template {
        true => ("expand-template", "Fill in the template's placeholders, then parse and verify"),
        false => ("parse", "Parse and verify, and print the module back"),
    };
    reporter.begin(name);
    let mut start = ThreadTime::now();
    let module = parse::as_it_is(reporter);
    let log =
        log::mistaken_for_mlir(request.source.as_deref().unwrap_or_default(), module.is_some());
    let graph = || module.is_none().then(|| graph::mistaken_for_mlir(&reporter.source.text))?;
    if let Some(error) = log.or_else(graph) {
        return Err(error.into());
    }
    let module = match module {
        Some(module) => module,
        None => {
            upgrade::send_step(reporter);
            reporter.begin(name);
            start = ThreadTime::now();
            parse::parse(request, reporter)?
        }
    };
    Ok((module, timed_step(name, summary, StepKind::Mlir, start.elapsed())))
}

fn read_graph(reporter: &mut Reporter<'_>) -> Result<(Module, Step), Stop> {
    const STEP: &str = "import-graphdef";
    const SUMMARY: &str = "Read the GraphDef, and make each node an op of the tfg dialect";
    reporter.begin(STEP);
    let (start, mut warnings) = (ThreadTime::now(), Vec::new());
    let module = graph::read(&reporter.source, |warning| warnings.push(warning));
    warnings.into_iter().for_each(|warning| reporter.report(warning));
    let module = module?;
    let verified = module.root().verify();
    reporter.forward_mlir(Kind::InvalidIr);
    let step = timed_step(STEP, SUMMARY, StepKind::Mlir, start.elapsed());
    verified.then_some((module, step)).ok_or(Stop::Reported)
}
