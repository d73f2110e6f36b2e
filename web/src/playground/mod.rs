//! The playground: a source on the left, its trace on the right.
//!
//! `model` holds what the page knows and talks to the server; `panes` draws it.

mod file_drop;
mod keys;
pub mod model;
pub mod panes;

use crate::controls::{Axis, Splitter};
use leptos::prelude::*;
use lowerdeck_api::Kernel;
use model::{Playground, log, study::Study, trail::Trails};
use panes::{
    Cautions, LogBar, Notice, PassList, RewritesPane, RunPane, SourcePane, StepPane, Toolbar,
};

#[component]
pub fn PlaygroundPage(kernels: Vec<Kernel>) -> impl IntoView {
    let page = Playground::start(kernels);
    let trails = Trails::follow(page);
    keys::listen(page);
    log::listen_for_pastes(page);
    let dragging = file_drop::listen(page);
    let has_rewrites = Memo::new(move |_| page.state.read().options.rewrites.is_some());
    // In percent. Charts and maps need more room than values do, and two editors more than one.
    let fitting = Memo::new(move |_| match page.study.get() {
        Study::Plot | Study::Sweep => 25.0,
        _ if has_rewrites.get() => 72.0,
        _ if page.state.read().simulate => 38.0,
        _ => 60.0,
    });
    let (width, height) = (RwSignal::new(35.0), RwSignal::new(fitting.get_untracked()));
    Effect::new(move || height.set(fitting.get()));
    let percent = |share: RwSignal<f64>| move || format!("{}%", share.get());
    view! {
        <Toolbar page />
        <Cautions page />
        <LogBar page />
        <main
            class="playground"
            class:dragging=dragging
            class:wide=move || page.state.read().wide
            class:of-log=move || page.state.read().log.is_some()
            class:editing-passes=move || page.state.read().edit_passes
        >
            <div class="program" style:width=percent(width)>
                <div class="source-slot" style:height=percent(height)>
                    <SourcePane page trails />
                    <Show when=move || has_rewrites.get()>
                        <RewritesPane page />
                    </Show>
                </div>
                <Splitter label="Height of the source" axis=Axis::Y percent=height />
                <RunPane page />
            </div>
            <Splitter label="Width of the source" axis=Axis::X percent=width />
            <PassList page trails />
            <StepPane page trails />
        </main>
        <Notice page />
    }
}
