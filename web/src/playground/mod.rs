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
use panes::{LogBar, Notice, PassList, RunPane, SourcePane, StepPane, Toolbar};

/// In percent.
const SOURCE_HEIGHT_OVER_CHARTS: f64 = 25.0;

#[component]
pub fn PlaygroundPage(kernels: Vec<Kernel>) -> impl IntoView {
    let page = Playground::start(kernels);
    let trails = Trails::follow(page);
    keys::listen(page);
    log::listen_for_pastes(page);
    let dragging = file_drop::listen(page);
    let (width, height) = (RwSignal::new(35.0), RwSignal::new(60.0));
    // Charts need more room than values do.
    Effect::new(move || {
        if matches!(page.study.get(), Study::Plot | Study::Sweep) {
            height.update(|height: &mut f64| *height = height.min(SOURCE_HEIGHT_OVER_CHARTS));
        }
    });
    let percent = |share: RwSignal<f64>| move || format!("{}%", share.get());
    view! {
        <Toolbar page />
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
