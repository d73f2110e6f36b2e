//! What the playground puts round the viewer.

use super::{comparison::ComparisonView, questions::make_test};
use crate::{
    latest::Latest,
    on_demand::{in_part, on_demand},
    playground::work::Playground,
    viewer::{PassList, StepPane, switch},
};
use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use lowerdeck_api::StepKind;
use lowerdeck_model::{
    playground::Action,
    trace::{Listing, View},
};
use std::sync::Arc;

#[component]
pub fn Steps(page: Playground) -> impl IntoView {
    let is_wide = move || page.state.read().panes.wide;
    view! {
        <PassList viewer=page.viewer>
            <button
                class="quiet widen"
                aria-label=move || if is_wide() { "Show the source" } else { "Hide the source" }
                title="Hide or show the source (H)"
                on:click=move |_| page.act(Action::FlipWide)
            >
                {move || if is_wide() { "»" } else { "«" }}
            </button>
        </PassList>
    }
}

#[component]
pub fn Step(page: Playground) -> impl IntoView {
    let viewer = page.viewer;
    let continuable = move || {
        // Text whose constants were elided is no longer the program.
        let listing = page.current_listing().filter(|it| it.compiled.request.print.elide.is_none());
        listing.filter(|it| it.compiled.is_finished() && it.step().kind == StepKind::Mlir)
    };
    let warning = move || {
        let is_stale = page.compilation.phase.get().has_failed() && !page.is_log.get();
        is_stale.then(|| match viewer.listing.read().is_some() {
            true => "Showing the last good trace.",
            false => "The passes appear here once the source compiles.",
        })
    };
    let comparison = Callback::new(move |()| {
        on_demand!(tools, |page: Playground| view! { <ComparisonView page /> })
    });
    let has_ir = move || !matches!(viewer.viewing.read().view, View::Candidates | View::Compare);
    let generic = move || {
        let is_on = Signal::derive(move || page.state.read().program.options.print.generic);
        let flip = Box::new(move || page.act(Action::FlipGeneric));
        switch("Generic", "Print ops in MLIR's generic form (G)", is_on, flip)
    };
    let switches = view! { <Show when=move || has_ir() && !page.is_log.get()>{generic()}</Show> };
    // It is offered at the step that writes the script, and at those that run it.
    let schedule = Memo::new(move |_| {
        let listing = page.current_listing()?;
        let mut steps = listing.compiled.trace.steps.get(..=listing.index)?.iter().rev();
        steps.find(|it| it.script_op.is_none())?.schedule.clone()
    });
    let own = move |_| schedule.get().into_iter().for_each(|it| page.act(Action::OwnSchedule(it)));
    let making = Latest::scoped();
    let make = move |_| {
        let Some(listing) = continuable() else { return };
        making.start(async move {
            let work = in_part!(tools, |page: Playground,
                                        listing: Arc<Listing>|
             -> LocalBoxFuture<'static, ()> {
                Box::pin(make_test(page, listing))
            });
            match work.await {
                Ok(work) => work.await,
                Err(_) => page.announcer.say("A part of the page did not load. Reload the page."),
            }
        });
    };
    view! {
        <StepPane viewer comparison switches=switches.into_any()>
            <span class="purpose warning" title=warning>{warning}</span>
            <button
                class="primary"
                title="Make this transform script your own rewrites"
                hidden=move || schedule.read().is_none()
                on:click=own
            >
                "Edit the schedule"
            </button>
            <button
                title="Write the RUN and CHECK lines of a lit test for this step"
                hidden=page.is_log
                disabled=move || continuable().is_none()
                on:click=make
            >
                "Make a test"
            </button>
            <button
                title="Edit this IR, with the remaining passes as the pipeline"
                disabled=move || continuable().is_none()
                on:click=move |_| continuable().into_iter().for_each(|it| making.start(page.continue_from(it)))
            >
                "Continue from here"
            </button>
        </StepPane>
    }
}
