//! Two programs side by side: their runs, their passes' times and their last IR.

use crate::{
    controls::{Choice, DiffSize, Picker, TextDiff},
    playground::{
        model::{Playground, Visit, comparison::Comparison, fields},
        panes::{Switch, run, studies::fault},
    },
    units,
};
use leptos::prelude::*;
use lowerdeck_api::{
    PassTimes, Times,
    agreement::{Agreement, Verdict},
};
use std::sync::Arc;

const KINDS: [(&str, &str); 4] =
    [("", "MLIR"), ("llvm-ir", "LLVM IR"), ("asm", "assembly"), ("ptx", "PTX")];

#[component]
pub fn ComparisonView(page: Playground) -> impl IntoView {
    let comparison = Comparison::start(page);
    let run =
        move |_| if comparison.is_running.get() { comparison.stop() } else { comparison.run() };
    let made = RwSignal::new(None);
    let lack = move || comparison.texts.get()?.err();
    let size = move || made.get().map(|diff| view! { <DiffSize diff /> }.into_any());
    let kind = fields::named("compared");
    let agreed = move || Some(verdict(comparison.agreement.get()?, comparison.run_ratio.get()));
    view! {
        <section class="comparison" aria-label="Comparison">
            <div class="sides">
                <Program page comparison side=0 />
                <Program page comparison side=1 />
            </div>
            <p class="row">
                <button disabled=move || comparison.traces.read().is_none() on:click=run>
                    {move || if comparison.is_running.get() { "Stop both" } else { "Run both" }}
                </button>
                <button on:click=move |_| comparison.swap()>"Swap"</button>
                <button on:click=move |_| Comparison::pin(page, Visit::New)>"Keep B as A"</button>
            </p>
            {agreed}
            {move || comparison.times.get().map(times)}
        </section>
        <div class="bar-of-view">
            <Picker
                label="Last"
                choices=Vec::from(KINDS.map(|(value, label)| Choice::new(value, label)))
                value=Signal::derive(move || (kind.get)(&page.state.read()))
                on_pick=move |name| page.change(Visit::New, |state| drop((kind.set)(state, &name)))
            />
            <span class="remark">
                {move || lack().map(fault).or_else(size)}
            </span>
            {Switch::SIDE_BY_SIDE.button(page)}
        </div>
        <Show when=move || lack().is_none()>
            <TextDiff
                label="Last IR"
                texts=Signal::derive(move || comparison.texts.get()?.ok())
                side_by_side=Signal::derive(move || page.state.read().side_by_side)
                wrap=Signal::derive(move || page.state.read().wrap)
                made
            />
        </Show>
    }
}

#[component]
fn Program(page: Playground, comparison: Comparison, side: usize) -> impl IntoView {
    let name = ["A", "B"][side];
    let programs = Memo::new(move |_| {
        let state = page.state.read();
        [state.baseline.as_deref().unwrap_or(&state).program(), state.program()]
    });
    let about = move || {
        let (ours, theirs) = (&programs.read()[side], &programs.read()[1 - side]);
        let text = match page.catalog.origin_of(&ours.source) {
            Some(origin) => origin.parameter().1,
            None if side == 1 => "the text in the editor",
            None if ours.source == theirs.source => "the same text",
            None => "the text as it was kept",
        };
        let differing = fields::FIELDS
            .iter()
            .filter(|it| it.key != "pipeline" && (it.get)(ours) != (it.get)(theirs));
        let set = differing.map(|it| (it.key, (it.get)(ours))).filter(|it| !it.1.is_empty());
        set.fold(text.to_owned(), |text, (key, value)| format!("{text}, {key}={value}"))
    };
    let pipeline = move || programs.read()[side].options.pipeline.clone().unwrap_or_default();
    let edit = move |event| {
        let pipeline = Some(event_target_value(&event)).filter(|text| !text.is_empty());
        page.change(Visit::Typing, |state| match &mut state.baseline {
            Some(baseline) if side == 0 => Arc::make_mut(baseline).options.pipeline = pipeline,
            _ => state.options.pipeline = pipeline,
        });
    };
    let timing = move || {
        Some(match &comparison.runs.get()?[side] {
            Ok(run) => run::timing(run),
            Err(cause) => fault(cause.clone()),
        })
    };
    view! {
        <div role="group" aria-label=name>
            <p class="remark" title=about><b>{name}</b> " " {about}</p>
            <textarea
                class="pipeline"
                aria-label=format!("Pipeline of {name}")
                placeholder="auto"
                spellcheck="false"
                rows="2"
                prop:value=pipeline
                on:input=edit
            />
            {move || comparison.errors()[side].clone().map(fault).or_else(timing)}
        </div>
    }
}

/// The server's answer on two runs, and their speeds.
pub fn verdict(agreement: Result<Agreement, String>, run_ratio: Option<f64>) -> AnyView {
    let Agreement { verdict, summary, findings } = match agreement {
        Ok(agreement) => agreement,
        Err(cause) => return fault(format!("The outputs were not compared: {cause}")),
    };
    let speed = run_ratio.map(units::three_digits);
    let speed = speed.map(|ratio| format!(" B takes {ratio} times as long as A."));
    let findings = findings.into_iter().map(|finding| view! { <li>{finding.text}</li> });
    view! {
        <div class="verdict">
            <p><b class=tone(verdict)>{summary}</b>{speed}</p>
            <ul>{findings.collect_view()}</ul>
        </div>
    }
    .into_any()
}

/// The class of a verdict's words.
pub fn tone(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Same | Verdict::Close => "good",
        Verdict::Unknown | Verdict::OtherInputs => "",
        Verdict::Different => "fault",
    }
}

pub fn times(answer: Result<Times, String>) -> AnyView {
    let Times { passes, total_micros, .. } = match answer {
        Ok(times) => times,
        Err(cause) => return fault(format!("The passes' times were not compared: {cause}")),
    };
    let slowest = passes.iter().flat_map(|pass| pass.micros).flatten().max().unwrap_or(0).max(1);
    let [a, b] = total_micros.map(units::micros);
    let caption = format!("Time per pass: A {a}, B {b} in all");
    let cell = move |micros: Option<u64>| {
        let share = format!("{:.1}%", 100.0 * micros.unwrap_or(0) as f64 / slowest as f64);
        view! { <td><span class="bar" style:width=share />{micros.map(units::micros)}</td> }
    };
    let rows = passes.into_iter().map(|PassTimes { name, micros }| {
        view! { <tr><th scope="row">{name}</th>{micros.map(cell).collect_view()}</tr> }
    });
    view! {
        <details>
            <summary>{caption}</summary>
            <table aria-label="Time per pass">
                <thead><tr><th /><th scope="col">"A"</th><th scope="col">"B"</th></tr></thead>
                <tbody>{rows.collect_view()}</tbody>
            </table>
        </details>
    }
    .into_any()
}
