//! A list of diagnostics, each with its place and its way out.

use super::fix::FixOffer;
use crate::{
    on_demand::on_demand, playground::work::Playground, results::diagnostics, viewer::archive,
};
use leptos::prelude::*;
use lowerdeck_api::{Diagnostic, Fix, Kind, Position, Status};
use lowerdeck_model::playground::{Action, Study, rewrites::by_pane};

/// What to underline in one of the two editors.
pub fn marks(page: Playground, in_rewrites: bool) -> Signal<Vec<Diagnostic>> {
    Signal::derive(move || {
        let all = page.compilation.diagnostics.get();
        all.into_iter().filter(|it| it.in_rewrites == in_rewrites).collect()
    })
}

/// The list under one of the two editors.
#[component]
pub fn PaneProblems(page: Playground, in_rewrites: bool) -> impl IntoView {
    let problems = move || {
        let [of_source, of_rewrites] = by_pane(&page.compilation.diagnostics.read());
        let diagnostics = if in_rewrites { of_rewrites } else { of_source };
        view! { <Problems page diagnostics /> }
    };
    let label = if in_rewrites { "Messages on the rewrites" } else { "Diagnostics" };
    view! { <div class="source-problems" role="log" aria-label=label>{problems}</div> }.into_any()
}

#[component]
pub fn Problems(page: Playground, diagnostics: Vec<Diagnostic>) -> impl IntoView {
    diagnostics::list(&diagnostics, &|diagnostic| parts(page, diagnostic))
}

fn parts(page: Playground, diagnostic: &Diagnostic) -> [AnyView; 2] {
    let in_rewrites = diagnostic.in_rewrites;
    let place = diagnostic.line.map(|line| {
        let column = diagnostic.column.unwrap_or(1);
        let go = move |_| {
            page.act(Action::ClosePassEditor);
            page.carets[usize::from(in_rewrites)].set(Some(Position { line, column }));
        };
        view! {
            <button class="place" title=format!("Go to line {line}") on:click=go>
                {format!("{line}:{column}")}
            </button>
        }
    });
    let is_crash = diagnostic.kind == Kind::Crash;
    let reproducer = move || {
        // A program that crashes as it runs has all of its steps.
        let compiled =
            page.current.get().filter(|it| is_crash && it.trace.status == Status::Error)?;
        Some(view! {
            <a class="button primary" href=archive(&compiled.trace) download>
                "Download the reproducer"
            </a>
        })
    };
    let fix = diagnostic.fix.clone().map(|fix| {
        on_demand!(extras, |page: Playground, fix: Box<Fix>| view! { <FixOffer page fix=*fix /> })
    });
    let is_of_a_pass = matches!(diagnostic.kind, Kind::Crash | Kind::InvalidIr | Kind::PassFailed)
        && diagnostic.facts.pass.is_some()
        && diagnostic.is_error();
    let reduce = is_of_a_pass.then(|| {
        view! { <button class="button" on:click=move |_| page.act(Action::PickStudy(Study::Reduce))>"Reduce it"</button> }
    });
    [place.into_any(), (reduce, reproducer, fix).into_any()]
}
