//! What stands in the source's place while a log is open.

use super::problems::Problems;
use crate::playground::work::Playground;
use leptos::prelude::*;
use lowerdeck_model::{playground::EXAMPLES, units};

#[component]
pub fn LogBar(page: Playground) -> impl IntoView {
    let dumps = move || Some(units::count(page.current.get()?.trace.steps.len() - 1, "dump"));
    let close = move |_| match page.history.drafts.newest() {
        Some(content) => page.open_draft(&content),
        None => page.open(EXAMPLES[0].state()),
    };
    let problems = move || {
        let mut diagnostics = page.compilation.diagnostics.get();
        // There is no editor to go to the line in.
        for diagnostic in &mut diagnostics {
            if let Some(line) = diagnostic.line.take() {
                diagnostic.message = format!("Line {line}: {}", diagnostic.message);
            }
        }
        view! { <Problems page diagnostics /> }
    };
    view! {
        <section class="log-bar" aria-label="Log">
            <p>
                <b>{move || page.state.read().log.name.clone()}</b>
                <span class="hint">{dumps}</span>
                <button class="quiet" on:click=close>"Close the log"</button>
            </p>
            <div class="source-problems">{problems}</div>
        </section>
    }
}
