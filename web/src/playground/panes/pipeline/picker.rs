//! Picks where the passes come from.

use crate::{
    controls::{Choice, Picker},
    playground::work::Playground,
    viewer::switch,
};
use leptos::prelude::*;
use lowerdeck_api::Trace;
use lowerdeck_listing::pipeline;
use lowerdeck_model::playground::{
    Action,
    passes::{FIRST_PIPELINE, PLAIN},
};

#[component]
pub fn PipelinePicker(page: Playground) -> impl IntoView {
    let run_line = Memo::new(move |_| page.compilation.run_line.get());
    let mode = Memo::new(move |_| match &page.state.read().program.options.pipeline {
        None => "auto",
        given if *given == *run_line.read() => "run-line",
        Some(given) if given.trim().eq_ignore_ascii_case(PLAIN) => PLAIN,
        Some(_) => "custom",
    });
    let chosen_by_auto = move || {
        let compiled =
            page.compilation.finished.get().filter(|it| it.request.pipeline.is_none())?;
        let passes = pipeline::read(&Trace::pipeline_of(&compiled.trace.passes))?;
        (!passes.is_empty()).then(|| pipeline::write(&passes))
    };
    let choices = move || {
        let editable = mode.get() == "auto" && chosen_by_auto().is_some();
        let choices = [
            Some(Choice::plain("auto")),
            Some(Choice::plain(PLAIN)),
            editable.then(|| Choice::new("edit", "edit what auto chose")),
            run_line.read().is_some().then(|| Choice::new("run-line", "from the RUN line")),
            Some(Choice::plain("custom")),
        ];
        choices.into_iter().flatten().collect()
    };
    let pick = move |mode: String| {
        let pipeline = match &*mode {
            "auto" => None,
            PLAIN => Some(mode),
            "edit" => chosen_by_auto(),
            "run-line" => run_line.get(),
            _ => Some(FIRST_PIPELINE.to_owned()),
        };
        page.act(Action::PickPipeline(pipeline));
    };
    let offer_run_line = move || mode.get() == "auto" && run_line.read().is_some();
    let is_editing = Signal::derive(move || page.state.read().panes.edit_passes);
    let flip = Box::new(move || page.act(Action::FlipPassEditor));
    view! {
        <Show when=offer_run_line>
            <button class="quiet" on:click=move |_| pick("run-line".into())>"Use RUN line"</button>
        </Show>
        <Picker
            label="Pipeline"
            choices=Signal::derive(choices)
            value=Signal::derive(move || mode.get().to_owned())
            on_pick=pick
        />
        {switch("Edit", "Search, add, set up and move passes", is_editing, flip)}
    }
}
