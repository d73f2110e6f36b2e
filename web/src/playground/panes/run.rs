//! Inputs, the Run button, and what came of the last run.

use super::{
    gpu::{self, SimulateSwitch},
    inputs::Inputs,
    problems::Problems,
    profile::{self, ProfileSummary},
    questions::ChangedAnswer,
    studies::{self, StudyPicker},
};
use crate::{
    controls::{Choice, Picker, hint},
    on_demand::on_demand,
    playground::work::{Outcome, Playground},
    results::{
        rates::rates,
        run::{outputs, timing},
    },
};
use leptos::{ev, html, prelude::*};
use lowerdeck_api::{Diagnostic, Profile, Request};
use lowerdeck_model::{
    playground::{Action, Study},
    units::waiting,
};

const STALE: &str = "These results are of an earlier text, or of other inputs.";
const CHECKED: &str = "This run passed its checks, such as those for an access out of bounds and \
                       for a division by zero. The timed calls ran without them.";

#[component]
pub fn RunPane(page: Playground) -> impl IntoView {
    let execution = page.execution;
    let is_stale = page.is_run_stale;
    let timing = move || {
        let outcome = execution.outcome.get()?;
        outcome.run.as_ref().filter(|run| run.calls > 0).map(timing)
    };
    let is_checked =
        move || page.current_run().is_some_and(|it| it.run.as_ref().is_some_and(|run| run.checked));
    let place = move || waiting(execution.place.get()).filter(|_| execution.is_busy());
    let values = move || match execution.outcome.get() {
        Some(outcome) => results(page, &outcome).into_any(),
        None if execution.is_busy() => ().into_any(),
        None => view! { <p class="hint">"Run, or Ctrl+Enter, calls the function."</p> }.into_any(),
    };
    // A memo, so that a study stays as it is from one run to the next.
    let study = Memo::new(move |_| {
        let tunes = page.is_scripted.get() && page.study.get() == Study::Sweep;
        (tunes || page.study.get().is_question() || page.subject.read().is_some())
            .then(|| page.study.get())
    });
    let results = move || {
        let study = study.get().and_then(|study| studies::study(page, study));
        study.unwrap_or_else(values)
    };
    // On a phone this pane comes last, and a link to a study was sent for the study.
    let pane = NodeRef::<html::Section>::new();
    if page.study.get_untracked() != Study::Values {
        pane.on_load(|pane| request_animation_frame(move || pane.scroll_into_view()));
    }
    let toggle = move |click: ev::MouseEvent| match execution.is_busy() {
        // The second half of a double click.
        _ if click.detail() > 1 => {}
        true => execution.stop(),
        false => page.run(),
    };
    view! {
        <section
            node_ref=pane
            class="pane run"
            class:stale=move || is_stale.get()
            aria-label="Run"
            aria-busy=move || execution.is_busy().to_string()
        >
            <header>
                <button class="primary" title="Ctrl+Enter" on:click=toggle>
                    {move || if execution.is_busy() { "Stop" } else { "Run" }}
                </button>
                <EntryPicker page />
                <span class="spacer" />
                <span class="hint" role="status">{place}</span>
                <span class="outdated-run" title=STALE hidden=move || !is_stale.get()>
                    "out of date"
                </span>
                <span class="checked" title=CHECKED hidden=move || !is_checked()>"checked"</span>
                {timing}
                <SimulateSwitch page />
            </header>
            <div class="run-body">
                <Inputs page />
                <StudyPicker page />
                <div class="results">{results}</div>
            </div>
        </section>
    }
}

#[component]
fn EntryPicker(page: Playground) -> impl IntoView {
    let choices = Memo::new(move |_| {
        let compiled = page.compilation.finished.get();
        let functions = compiled.iter().flat_map(|compiled| &compiled.trace.functions);
        functions.map(|it| Choice::new(&it.name, format!("@{}", it.name))).collect::<Vec<_>>()
    });
    let name = Signal::derive(move || page.entry.get().map(|it| it.name).unwrap_or_default());
    let pick = move |name| page.act(Action::PickEntry(name));
    let only =
        move || view! { <h2>{move || page.entry.get().map(|it| format!("@{}", it.name))}</h2> };
    view! {
        <Show when={move || choices.read().len() > 1} fallback=only>
            <Picker label="Entry" bare=true choices value=name on_pick=pick />
        </Show>
    }
}

fn results(page: Playground, outcome: &Outcome) -> impl IntoView + use<> {
    let diagnostics = outcome.errors.clone();
    let has_failed = !diagnostics.is_empty();
    // The compile's stand under the source already.
    let shown = page.compilation.diagnostics.get_untracked();
    let is_new = |it: &&Diagnostic| shown.iter().all(|other| other.message != it.message);
    let remarks = outcome.remarks.iter().filter(is_new).map(|it| hint(it.message.clone()));
    let remarks = remarks.collect_view();
    let run = outcome.run.as_ref();
    let summary = run.and_then(|run| run.profile.clone()).map(|profile| {
        on_demand!(
            tools,
            |page: Playground, profile: Profile| view! { <ProfileSummary page profile /> }
        )
    });
    let is_own = run.is_some() && page.state.read_untracked().program.has_own_passes();
    let watched = outcome.request.clone().ok().filter(|_| is_own).map(|request| {
        on_demand!(
            extras,
            |page: Playground, request: Request| view! { <ChangedAnswer page request /> }
        )
    });
    view! {
        <Problems page diagnostics />
        {run.and_then(|run| rates(run, profile::button(page, run)))}
        {summary}
        {gpu::launches(page, outcome)}
        {outputs(outcome.run.clone().unwrap_or_default(), page.entry.get_untracked().as_ref(), has_failed)}
        {remarks}
        {watched}
    }
}
