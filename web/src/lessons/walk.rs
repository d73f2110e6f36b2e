//! A trace's stops with their sentences, and beside them what the chosen one shows.

use super::{code::syntax, explorer::Explorer, results};
use crate::{
    client::Error,
    controls::{IrView, Light, Lights, Shown, diff, unloaded},
    latest::Latest,
    site::Address,
};
use leptos::prelude::*;
use lowerdeck_api::lesson::{Sight, Stop, Tour};
use lowerdeck_listing::Side;
use lowerdeck_model::{
    packing,
    playground::{Call, Catalog, Program, State, address},
    trace::Viewing,
};
use std::sync::Arc;

/// A tour, once the server has sent it.
#[derive(Clone, Copy)]
pub struct Loaded {
    tour: RwSignal<Option<Arc<Tour>>>,
    fault: RwSignal<Option<String>>,
    explorer: Explorer,
}

impl Loaded {
    pub fn new(explorer: Explorer) -> Self {
        Self { tour: RwSignal::default(), fault: RwSignal::default(), explorer }
    }

    pub fn settle(self, answer: Result<Tour, Error>) {
        self.fault.set(answer.as_ref().err().map(|it| format!("This did not load: {it}")));
        self.tour.set(answer.ok().map(Arc::new));
    }
}

/// `chosen` and `choose` count stops from 1. The view finds its lines anew when it is `enlarged`.
pub fn walk(
    stops: Vec<Stop>,
    Loaded { tour, fault, explorer }: Loaded,
    chosen: Signal<usize>,
    choose: Callback<usize>,
    enlarged: Signal<bool>,
) -> AnyView {
    let sight = move || tour.get().and_then(|it| it.sights.get(chosen.get() - 1).cloned());
    let (shown, lights) = (RwSignal::new(None), RwSignal::new(Lights::default()));
    let task = Latest::scoped();
    Effect::new(move || {
        let name = format!("{} {}", chosen.get(), enlarged.get());
        let Some(Sight { code: Some(code), before, lit, .. }) = sight() else { return };
        task.start(async move {
            let (text, syntax) = (code.text, syntax(code.notation));
            let diff = match before {
                Some(before) => Some(diff(before, text.clone()).await),
                None => None,
            };
            let light = |&line| Light { side: Side::New, line, bytes: None, class: "related" };
            lights
                .set(Lights { lit: lit.iter().map(light).collect(), sight: lit.first().copied() });
            shown.set(Some(Shown { name, text, syntax, diff }));
        });
    });
    let item = |(Stop { step, html }, number): (Stop, usize)| {
        let current = move || (chosen.get() == number).then_some("step");
        view! {
            <li aria-current=current on:click=move |_| choose.run(number)>
                <button aria-current=current>{step}</button>
                <div class="prose" inner_html=html />
            </li>
        }
        .into_any()
    };
    let beside = move || {
        let Some((tour, sight)) = tour.get().zip(sight()) else {
            let waiting = || view! { <p class="hint" role="status">"Compiling…"</p> }.into_any();
            return fault.get().map_or_else(waiting, unloaded);
        };
        let place = match sight.before {
            Some(_) => format!("{}, as a diff", sight.place),
            None => sight.place.clone(),
        };
        let viewing = viewing(&sight);
        let explore = tour.request.clone().map(|request| {
            let open = move |_| explorer.open(&request, viewing.clone());
            view! { <button class="link" aria-haspopup="dialog" on:click=open>"All steps"</button> }
        });
        view! {
            <p class="sight-place">
                <span>{place}</span>
                {explore}
                <a href=playground(&tour, &sight)>"Open in the playground"</a>
            </p>
            {results::of(&tour, sight)}
        }
        .into_any()
    };
    view! {
        <div class="walk">
            <ol>{stops.into_iter().zip(1..).map(item).collect::<Vec<_>>()}</ol>
            <div class="sight" class:of-code=move || sight().is_some_and(|it| it.code.is_some())>
                <IrView label="IR" shown side_by_side=false wrap=true lights />
                {beside}
            </div>
        </div>
    }
    .into_any()
}

fn viewing(sight: &Sight) -> Viewing {
    Viewing { step: sight.step.clone(), diff: sight.before.is_some(), ..Viewing::default() }
}

fn playground(tour: &Tour, sight: &Sight) -> String {
    static NO_KERNELS: Catalog = Catalog { kernels: Vec::new() };
    let Some(request) = &tour.request else {
        let address = Address::new("ods", "").with("output", &sight.step);
        return address.at(format!("source={}", packing::pack(&tour.source))).to_string();
    };
    let run = request.run.clone().unwrap_or_default();
    let inputs = tour.inputs.iter().cloned().enumerate().collect();
    let (entry, threads, simulate) = (run.entry, run.threads, run.simulate);
    let state = State {
        program: Program::of_request(request, tour.source.clone()),
        call: Call { inputs, entry, threads, simulate, ..Call::default() },
        viewing: viewing(sight),
        ..State::default()
    };
    format!("./{}", address::write(&state, Some(&NO_KERNELS)))
}
