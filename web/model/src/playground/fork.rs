//! A copy of a link, as the playground holds it.

use super::{Call, Catalog, Log, Program, State};
use crate::{
    link::{Place, inputs},
    trace::{Compiled, View},
};
use lowerdeck_api::{Language, Request, StepKind, link::Link};
use std::sync::Arc;

pub fn program(link: &Link, source: Arc<str>, catalog: &Catalog) -> Program {
    let mut program = Program::of_request(&link.request, source);
    let kernel = link.request.kernel.as_ref().and_then(|name| catalog.kernel(name));
    let elem_type = &mut program.options.elem_type;
    *elem_type = elem_type.or_else(|| Program::of_kernel(kernel?).options.elem_type);
    program
}

pub fn state(link: &Link, place: Place, program: Program, baseline: Option<Program>) -> State {
    let mut state = State { viewing: place.viewing, ..State::default() };
    if baseline.is_some() {
        let step = Compiled::of_link(link).find(&state.viewing.step);
        let kind = step.map(|at| link.trace.steps[at].kind);
        state.panes.compared = kind.filter(|&kind| kind > StepKind::Mlir);
    } else if state.viewing.view == View::Compare {
        state.viewing.view = View::Ir;
    }
    if link.request.language == Language::Log {
        // A link's id stands for its trace, which is all that the playground keeps of a log.
        let log = Log { id: Some(link.id.clone()), name: "shared log".into() };
        return State { log, baseline, ..state };
    }
    let run = link.request.run.clone().unwrap_or_default();
    let call = Call {
        entry: inputs::entry(link).map(|entry| entry.name.clone()),
        inputs: inputs::typed(link).into_iter().map(|input| input.0).enumerate().collect(),
        // The playground writes its own default into each request.
        repeat: run.repeat.filter(|&calls| calls != Call::DEFAULT_REPEAT),
        threads: run.threads,
        simulate: run.simulate,
        skips_checks: run.checks == Some(false),
    };
    State { program, call, baseline, ..state }
}

/// What a request can ask for through the API alone.
pub fn unheld(request: &Request) -> Vec<String> {
    let inputs = request.run.iter().flat_map(|run| &run.inputs).zip(1..);
    let inputs =
        inputs.filter_map(|(it, n)| Some(format!("{} of input {n}", inputs::untyped(it)?)));
    inputs.chain(request.until.map(|_| "`until`".into())).collect()
}
