//! Inputs, the Run button, and what came of the last run.

use super::{
    gpu::{self, SimulateSwitch},
    inputs::Inputs,
    problems::Problems,
    studies::{self, StudyPicker},
    tensor::TensorTable,
};
use crate::{
    controls::{Choice, Picker},
    playground::model::{Outcome, Playground, Visit, study::Study},
    units,
};
use leptos::{html, prelude::*};
use lowerdeck_api::{Device, Diagnostic, Run};

const CHECKED: &str = "This run passed its checks, such as those for an access out of bounds and \
                       for a division by zero. The timed calls ran without them.";

#[component]
pub fn RunPane(page: Playground) -> impl IntoView {
    let execution = page.execution;
    let is_stale = Memo::new(move |_| {
        execution.outcome.get().is_some_and(|outcome| outcome.request != page.run_request())
    });
    let timing = move || {
        let outcome = execution.outcome.get()?;
        outcome.run.as_ref().filter(|run| run.calls > 0).map(timing)
    };
    let is_checked = move || {
        execution.outcome.get().is_some_and(|it| it.run.as_ref().is_some_and(|run| run.checked))
    };
    let values = move || match execution.outcome.get() {
        Some(outcome) => results(page, &outcome).into_any(),
        None if execution.is_busy() => ().into_any(),
        None => view! { <p class="hint">"Run, or Ctrl+Enter, calls the function."</p> }.into_any(),
    };
    // A memo, so that a study stays as it is from one run to the next.
    let study = Memo::new(move |_| page.subject.read().is_some().then(|| page.study.get()));
    let results = move || {
        let study = study.get().and_then(|study| studies::study(page, study));
        study.unwrap_or_else(values)
    };
    // On a phone this pane comes last, and a link to a study was sent for the study.
    let pane = NodeRef::<html::Section>::new();
    if page.study.get_untracked() != Study::Values {
        pane.on_load(|pane| request_animation_frame(move || pane.scroll_into_view()));
    }
    let toggle = move |_| if execution.is_busy() { execution.stop() } else { page.run() };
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
    let pick = move |name| {
        page.change(Visit::New, |state| {
            state.entry = Some(name);
            state.inputs.clear();
        });
    };
    let only =
        move || view! { <h2>{move || page.entry.get().map(|it| format!("@{}", it.name))}</h2> };
    view! {
        <Show when={move || choices.read().len() > 1} fallback=only>
            <Picker label="Entry" bare=true choices value=name on_pick=pick />
        </Show>
    }
}

/// A simulation's time says nothing of a GPU's, so it has a label in its place.
pub fn timing(run: &Run) -> AnyView {
    if run.device == Device::SimulatedGpu {
        let why = "The kernels ran on the CPU, thread by thread, so they were not timed.";
        return view! { <p class="timing" title=why><b class="tag">"simulated GPU"</b></p> }
            .into_any();
    }
    let calls = units::count(run.calls as usize, "call");
    let (median, least) = (units::duration(run.nanos.median), units::duration(run.nanos.min));
    let (unit, on) = match run.device {
        Device::Gpu => (" on the GPU", "The copies are not counted".to_owned()),
        _ => (" per call", format!("Up to {}", units::count(run.threads as usize, "thread"))),
    };
    let detail = format!("The median of {calls}; the fastest took {least}. {on}.");
    view! {
        <p class="timing" title=detail>
            <b>{median}</b> {unit} <span>{format!(" · min {least} · {calls}")}</span>
        </p>
    }
    .into_any()
}

/// Which card it was, and where its time went.
fn card(run: &Run) -> Option<String> {
    let gpu = run.gpu.as_ref().filter(|_| run.calls > 0)?;
    let copies = gpu.copy_nanos.map(units::duration);
    let copies = copies.map(|time| format!(", and the copies to and from it {time}"));
    Some(format!(
        "On {}, {} took {}{}.",
        gpu.card.as_ref()?,
        units::count(gpu.launched as usize, "kernel"),
        units::duration(run.nanos.median),
        copies.unwrap_or_default()
    ))
}

fn results(page: Playground, outcome: &Outcome) -> impl IntoView + use<> {
    let diagnostics = outcome.errors.clone();
    let has_failed = !diagnostics.is_empty();
    // The compile's stand under the source already.
    let shown = page.compilation.diagnostics.get_untracked();
    let is_new = |it: &&Diagnostic| shown.iter().all(|other| other.message != it.message);
    let remarks = outcome.remarks.iter().filter(is_new).map(|it| studies::hint(it.message.clone()));
    let remarks = remarks.collect_view();
    view! {
        <Problems page diagnostics />
        {gpu::launches(page, outcome)}
        {outputs(outcome.run.clone().unwrap_or_default(), has_failed)}
        {remarks}
    }
}

pub fn outputs(run: Run, has_failed: bool) -> impl IntoView {
    let card = card(&run).map(studies::hint);
    let outputs = run.outputs.into_iter().zip(1..).map(|(it, n)| (format!("Output {n}"), it));
    let written = run.written.into_iter();
    let written = written.map(|it| (format!("Input {}, after the call", it.index + 1), it.tensor));
    let tables = outputs.chain(written).map(|(name, tensor)| view! { <TensorTable name tensor /> });
    let tables = tables.collect_view();
    let streams = [("stdout", run.stdout), ("stderr", run.stderr)].into_iter();
    let streams = streams.filter(|(_, text)| !text.is_empty()).map(|(name, text)| {
        view! {
            <figure aria-label=name>
                <figcaption><b>{name}</b></figcaption>
                <pre tabindex="0">{text}</pre>
            </figure>
        }
    });
    let streams = streams.collect_view();
    let is_silent = tables.is_empty() && streams.is_empty() && !has_failed;
    view! {
        {card}
        {tables}
        {streams}
        {is_silent.then(|| view! { <p class="hint">"It returned and printed nothing."</p> })}
    }
}
