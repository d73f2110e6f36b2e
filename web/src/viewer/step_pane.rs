//! The selected step: its IR or its diff, and the views that stand above it or in its place.

use super::{
    Switch, Viewer, candidates::CandidateList, dialects::DialectChart, explanation::Explanation,
    find::Find, graph::StepGraph, ir::StepIr, trail_bar::TrailBar,
};
use crate::{
    controls::{Axis, CopyButton, DiffSize, Review, Splitter, unloaded},
    on_demand::on_demand,
};
use leptos::prelude::*;
use lowerdeck_model::{
    trace::{Listing, Look, View, Viewing},
    units,
};

const VIEWS: [(View, &str, &str); 5] = [
    (View::Ir, "IR", "The text of this step"),
    (View::Graph, "Graph", "The dataflow of a function of this step"),
    (View::Dialects, "Dialects", "Ops of each dialect, over the steps"),
    (View::Candidates, "What can run", "The passes that would change this step"),
    (View::Compare, "Compare", "This trace against another"),
];

/// `children` stand beside the step's name.
#[component]
pub fn StepPane(
    viewer: Viewer,
    children: Children,
    /// They stand among the viewer's own.
    #[prop(optional)]
    switches: Option<AnyView>,
    /// What the tab Compare shows. With none, there is no such tab.
    #[prop(optional)]
    comparison: Option<Callback<(), AnyView>>,
    #[prop(optional)] review: Option<Review>,
    #[prop(optional)] footer: Option<AnyView>,
) -> impl IntoView {
    let Viewer { listing, is_log, frame, .. } = viewer;
    // A log's passes cannot be run, so only another's steps can be held against it.
    let is_offered = move |view| match view {
        View::Candidates => !is_log.get(),
        View::Compare => comparison.is_some() && (frame.other.is_some() || !is_log.get()),
        _ => true,
    };
    let chosen = Memo::new(move |_| {
        Some(viewer.viewing.read().view).filter(|&it| is_offered(it)).unwrap_or_default()
    });
    let has_ir = move || match chosen.get() {
        View::Candidates => false,
        View::Compare => frame.other.is_some(),
        _ => true,
    };
    let height = RwSignal::new(62.0);
    let above = move || match chosen.get() {
        View::Ir => ().into_any(),
        View::Graph => view! {
            <div class="graph-slot" style:height=move || format!("{}%", height.get())>
                {on_demand!(tools, |viewer: Viewer| view! { <StepGraph viewer /> })}
            </div>
            <Splitter label="Height of the graph" axis=Axis::Y percent=height />
        }
        .into_any(),
        View::Dialects => on_demand!(tools, |viewer: Viewer| view! { <DialectChart viewer /> }),
        View::Candidates => on_demand!(tools, |viewer: Viewer| view! { <CandidateList viewer /> }),
        View::Compare => untrack(|| comparison.map(|it| it.run(()))).into_any(),
    };
    let tab = move |(view, name, title): (View, &'static str, &'static str)| {
        view! {
            <button
                title=title
                hidden=move || !is_offered(view)
                aria-pressed=move || (chosen.get() == view).to_string()
                on:click=move |_| viewer.look(Look::Through(view))
            >
                {name}
            </button>
        }
    };
    let page = move || listing.get().and_then(|it| viewer.registry.page_of(&it.compiled, it.index));
    view! {
        <section class="pane listing" aria-label="Step">
            <header>
                <h2><a href=page>{move || listing.get().map(|it| it.step().name.clone())}</a></h2>
                {children()}
            </header>
            <Explanation viewer />
            <div class="views">
                <div class="view-tabs" role="group" aria-label="View">
                    {VIEWS.map(tab).collect_view()}
                </div>
                <span class="spacer" />
                <Show when=move || !matches!(chosen.get(), View::Candidates | View::Compare)>
                    {Switch::DIFF.button(viewer)}
                </Show>
                {switches}
                {Switch::WRAP.button(viewer)}
            </div>
            <div class="step-body">
                {move || viewer.failure.get().map(unloaded)}
                {above}
                <Show when=has_ir>
                    <StepIr viewer review />
                </Show>
            </div>
            <Show when=has_ir>
                <TrailBar viewer />
                <footer class="about">
                    <Find viewer />
                    <span class="size">{move || listing.get().map(|it| size(viewer, &it))}</span>
                    <CopyButton
                        what="the IR"
                        text=move || listing.get().map(|it| it.text.to_string()).unwrap_or_default()
                    />
                </footer>
            </Show>
            {footer}
        </section>
    }
}

fn size(viewer: Viewer, listing: &Listing) -> AnyView {
    let Some(diff) = listing.base.as_ref().map(|it| it.diff.clone()) else {
        let Viewing { diff, view, .. } = *viewer.viewing.read();
        let lack = if diff || view == View::Compare { "nothing to compare with · " } else { "" };
        return format!("{lack}{}", units::count(listing.step().lines, "line")).into_any();
    };
    view! { <DiffSize diff /> }.into_any()
}
