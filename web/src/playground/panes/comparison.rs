//! Two programs side by side: their runs, their passes' times and their last IR.

use super::questions::progress;
use crate::{
    controls::{Choice, DiffSize, Picker, TextDiff, fault},
    playground::work::{Playground, comparison::Comparison},
    results::{answers, comparison::times},
    viewer::Switch,
};
use leptos::prelude::*;
use lowerdeck_model::{
    playground::{Action, State, fields},
    trace::Toggle,
};

const KINDS: [(&str, &str); 4] =
    [("", "MLIR"), ("llvm-ir", "LLVM IR"), ("asm", "assembly"), ("ptx", "PTX")];

#[component]
pub fn ComparisonView(page: Playground) -> impl IntoView {
    let comparison = Comparison::start(page);
    let asking = comparison.asking;
    let run = move |_| if asking.is_running() { asking.stop() } else { comparison.run() };
    let made = RwSignal::new(None);
    let lack = move || comparison.texts.get()?.err();
    let size = move || made.get().map(|diff| view! { <DiffSize diff /> }.into_any());
    let kind = fields::named("compared");
    let agreed = move || {
        Some(asking.ended.get()?.1.map_or_else(fault, |it| answers::comparison(&it.answer)))
    };
    view! {
        <section class="comparison" aria-label="Comparison">
            <div class="sides">
                <Side page comparison side=0 />
                <Side page comparison side=1 />
            </div>
            <p class="row">
                <button disabled=move || comparison.traces.read().is_none() on:click=run>
                    {move || if asking.is_running() { "Stop both" } else { "Run both" }}
                </button>
                <button on:click=move |_| page.act(Action::Swap)>"Swap"</button>
                <button on:click=move |_| page.act(Action::KeepAsBaseline)>"Keep B as A"</button>
                {progress(asking.headway)}
            </p>
            {agreed}
            {move || comparison.times.get().map(times)}
        </section>
        <div class="bar-of-view">
            <Picker
                label="Last"
                choices=Vec::from(KINDS.map(|(value, label)| Choice::new(value, label)))
                value=Signal::derive(move || (kind.get)(&page.state.read()))
                on_pick=move |name| page.act(Action::Set(kind, name))
            />
            <span class="remark">
                {move || lack().map(fault).or_else(size)}
            </span>
            {Switch::SIDE_BY_SIDE.button(page.viewer)}
        </div>
        <Show when=move || lack().is_none()>
            <TextDiff
                label="Last IR"
                texts=Signal::derive(move || comparison.texts.get()?.ok())
                side_by_side=page.viewer.is_on(Toggle::SideBySide)
                wrap=page.viewer.is_on(Toggle::Wrap)
                made
            />
        </Show>
    }
}

#[component]
fn Side(page: Playground, comparison: Comparison, side: usize) -> impl IntoView {
    let name = ["A", "B"][side];
    let programs = Memo::new(move |_| {
        let state = page.state.read();
        [state.baseline.as_ref().unwrap_or(&state.program), &state.program]
            .map(|it| State::from(it.clone()))
    });
    let about = move || {
        let (ours, theirs) = (&programs.read()[side], &programs.read()[1 - side]);
        let text = match page.catalog.origin_of(&ours.program.source) {
            Some(origin) => origin.parameter().1,
            None if side == 1 => "the text in the editor",
            None if ours.program.source == theirs.program.source => "the same text",
            None => "the text as it was kept",
        };
        let differing = fields::FIELDS
            .iter()
            .filter(|it| it.key != "pipeline" && (it.get)(ours) != (it.get)(theirs));
        let set = differing.map(|it| (it.key, (it.get)(ours))).filter(|it| !it.1.is_empty());
        set.fold(text.to_owned(), |text, (key, value)| format!("{text}, {key}={value}"))
    };
    let pipeline =
        move || programs.read()[side].program.options.pipeline.clone().unwrap_or_default();
    let edit = move |event| {
        let pipeline = Some(event_target_value(&event)).filter(|text| !text.is_empty());
        page.act(match side {
            0 => Action::TypeBaselinePipeline(pipeline),
            _ => Action::TypePipeline(pipeline),
        });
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
            {move || comparison.errors()[side].clone().map(fault)}
        </div>
    }
}
