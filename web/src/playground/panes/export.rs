//! Takes a trace elsewhere: as a command, or as files.

use super::studies::{fault, hint};
use crate::{
    controls::CopyButton,
    playground::model::{
        Answer, Playground,
        command::{self, archive},
    },
};
use leptos::prelude::*;
use lowerdeck_api::OptCommand;

#[component]
pub fn ExportMenu(page: Playground) -> impl IntoView {
    let was_opened = RwSignal::new(false);
    let answer = command::of_current(page, move || was_opened.get());
    let command = move || match &*answer.read() {
        Answer::Unasked | Answer::Awaited => None,
        Answer::Failed(cause) => Some(fault(cause.clone())),
        Answer::Given(command) => Some(copyable(command)),
    };
    let body = move || {
        let Some(compiled) = page.current.get().filter(|_| was_opened.get()) else {
            return hint("There is no trace to export yet.");
        };
        view! {
            {command}
            <a class="button" href=archive(&compiled.trace) download>"Download all steps"</a>
            {hint("A zip with a numbered file for each step, and a reproducer.")}
        }
        .into_any()
    };
    view! {
        <button class="quiet" popovertarget="export" on:click=move |_| was_opened.set(true)>
            "Export"
        </button>
        <div id="export" class="export" popover="auto" role="group" aria-label="Export">{body}</div>
    }
}

fn copyable(command: &OptCommand) -> AnyView {
    let OptCommand { text, caveats, .. } = command.clone();
    let caveats = caveats.into_iter().map(|it| view! { <p class="warning">{it}</p> });
    let shown = text.clone();
    view! {
        <CopyButton label="Copy as mlir-opt command" text=move || text.clone() />
        <pre tabindex="0">{shown}</pre>
        {caveats.collect_view()}
    }
    .into_any()
}
