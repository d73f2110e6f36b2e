//! Takes a trace elsewhere: as a command, or as files.

use super::{Viewer, inquiry::Answer};
use crate::{
    controls::{CopyButton, hint, unloaded},
    kept_logs,
    on_demand::on_demand,
};
use leptos::prelude::*;
use lowerdeck_api::{OptCommand, Trace};

#[component]
pub fn ExportMenu(viewer: Viewer) -> impl IntoView {
    let was_opened = RwSignal::new(false);
    view! {
        <button class="quiet" popovertarget="export" on:click=move |_| was_opened.set(true)>
            "Export"
        </button>
        <div id="export" class="export" popover="auto" role="group" aria-label="Export">
            <Show when=move || was_opened.get()>
                {on_demand!(tools, |viewer: Viewer| ways(viewer))}
            </Show>
        </div>
    }
}

fn ways(viewer: Viewer) -> impl IntoView {
    let answer = viewer.command(|| true);
    let command = move || match &*answer.read() {
        Answer::Unasked | Answer::Awaited => None,
        Answer::Failed(cause) => Some(unloaded(cause.clone())),
        Answer::Given(command, _) => Some(copyable(command)),
    };
    move || {
        let Some(compiled) = viewer.frame.current.get() else {
            return hint("There is no trace to export yet.");
        };
        view! {
            {command}
            <a class="button" href=archive(&compiled.trace) download>"Download all steps"</a>
            {hint("A zip with a numbered file for each step, and a reproducer.")}
        }
        .into_any()
    }
}

/// The address of the zip of all steps, with their reproducer.
pub fn archive(trace: &Trace) -> String {
    let address = format!("api/v1/traces/{}/archive", trace.id);
    kept_logs::named_in(&address).map_or(address, |it| it.1)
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
