//! A list of diagnostics, each with its place and its way out.

use super::fix::FixOffer;
use crate::{
    playground::model::{Playground, Visit, command::archive, rewrites::by_pane},
    units,
};
use leptos::prelude::*;
use lowerdeck_api::{Diagnostic, Kind, Position, Severity, Status};

const MAX_LISTED: usize = 100;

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
    let unlisted = diagnostics.len().saturating_sub(MAX_LISTED);
    let rows = diagnostics.into_iter().take(MAX_LISTED).map(|it| row(page, it));
    view! {
        <ul class="problems">
            {rows.collect_view()}
            {(unlisted > 0).then(|| view! { <li>{units::count(unlisted, "more message")}</li> })}
        </ul>
    }
}

fn row(page: Playground, diagnostic: Diagnostic) -> impl IntoView {
    let severity = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    };
    let place = diagnostic.line.map(|line| {
        let column = diagnostic.column.unwrap_or(1);
        let go = move |_| {
            page.change(Visit::Same, |state| state.edit_passes = false);
            page.carets[usize::from(diagnostic.in_rewrites)].set(Some(Position { line, column }));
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
    let fix = diagnostic.fix.map(|fix| view! { <FixOffer page fix=*fix /> });
    view! {
        <li class=severity>
            <b>{severity}</b>
            {place}
            <div><p>{diagnostic.message}</p>{reproducer}{fix}</div>
        </li>
    }
}
