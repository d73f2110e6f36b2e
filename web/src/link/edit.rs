//! Opens a copy of a link in the playground.
//!
//! Edit leads to `s/ID?edit=1`, which becomes the playground in place. So a source that no address
//! can hold arrives too, also in a new tab, and Back returns to the link.

use super::{Notice, Place, View, inputs, store, unopened};
use crate::{
    client::{self, Error},
    on_demand::on_demand,
    playground::{
        PlaygroundPage,
        model::{self, Catalog, State, address, steps},
    },
    site::{
        Address,
        entry::{self, Move},
    },
};
use leptos::prelude::*;
use lowerdeck_api::{Kernel, Language, Request, StepKind, link::Link};
use std::sync::Arc;

pub fn address(place: &Place) -> String {
    place.address().with("edit", "1").to_string()
}

pub fn is_asked_for() -> bool {
    !Address::current().get("edit").is_empty()
}

pub async fn open() {
    match fork(&Place::current()).await {
        Ok((kernels, lost)) => mount_to_body(move || {
            let lost = (!lost.is_empty()).then(|| lost.join("; "));
            let notice =
                lost.map(|lost| format!("The playground cannot hold this of the link: {lost}."));
            let notice = notice.map(|it| view! { <Notice notice=RwSignal::new(Some(it)) /> });
            let page =
                on_demand!(playground, |kernels: Vec<Kernel>| view! { <PlaygroundPage kernels /> });
            (page, notice)
        }),
        Err(error) => mount_to_body(move || unopened(&error.to_string())),
    }
}

/// Makes the address the playground's. Gives the kernels, and what the copy lacks.
async fn fork(place: &Place) -> Result<(Vec<Kernel>, Vec<String>), Error> {
    let (link, kernels) = (store::open(&place.id).await?, client::kernels().await?);
    let catalog = &*Box::leak(Box::new(Catalog { kernels: kernels.clone() }));
    let mut state = program(&link, catalog).await?;
    let all = &link.trace.steps;
    let key = |step: Option<usize>| step.map(|at| steps::key(all, at)).unwrap_or_default();
    (state.step, state.wrap) = (key(place.step), !place.unwrapped);
    match &place.view {
        View::Diff(against) => (state.diff, state.against) = (true, key(*against)),
        View::Comparison(id) if !id.is_empty() => {
            let other = program(&store::open(id).await?, catalog).await?;
            let kind = place.step.and_then(|at| all.get(at)).map(|step| step.kind);
            state.compared = kind.filter(|&kind| kind > StepKind::Mlir);
            (state.view, state.baseline) = (model::View::Compare, Some(Arc::new(other.program())));
        }
        _ => {}
    }
    entry::write(&address::write(&state, Some(catalog)), Move::Replace);
    document().set_title("Lowerdeck");
    Ok((kernels, unheld(&link.request)))
}

async fn program(link: &Link, catalog: &Catalog) -> Result<State, Error> {
    let request = &link.request;
    if request.language == Language::Log {
        // A link's id stands for its trace, which is all that the playground keeps of a log.
        let (log, log_name) = (Some(link.id.clone()), "shared log".into());
        return Ok(State { log, log_name, ..State::default() });
    }
    // A kernel's stored text, since today's may differ.
    let source = match &request.source {
        Some(source) => source.as_str().into(),
        None => store::text(link, 0).await?,
    };
    let kernel = request.kernel.as_ref().and_then(|name| catalog.kernel(name));
    let elem_type = request.elem_type.or_else(|| State::of_kernel(kernel?).options.elem_type);
    let run = request.run.clone().unwrap_or_default();
    Ok(State {
        source,
        options: Request { source: None, kernel: None, run: None, elem_type, ..request.clone() },
        entry: inputs::entry(link).map(|entry| entry.name.clone()),
        inputs: inputs::typed(link).into_iter().map(|input| input.0).enumerate().collect(),
        // The playground writes its own default into each request.
        repeat: run.repeat.filter(|&calls| Some(calls) != default_repeat()),
        threads: run.threads,
        simulate: run.simulate,
        skips_checks: run.checks == Some(false),
        ..State::default()
    })
}

fn default_repeat() -> Option<u32> {
    State::default().run_request(None).ok()?.repeat
}

/// What a request can ask for through the API alone.
fn unheld(request: &Request) -> Vec<String> {
    let inputs = request.run.iter().flat_map(|run| &run.inputs).zip(1..);
    let inputs =
        inputs.filter_map(|(it, n)| Some(format!("{} of input {n}", inputs::untyped(it)?)));
    inputs.chain(request.until.map(|_| "`until`".into())).collect()
}
