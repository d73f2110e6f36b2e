//! Lays the playground out, and listens for its keys.

use super::{
    file_drop,
    panes::{Cautions, LogBar, Notice, RewritesPane, RunPane, SourcePane, Step, Steps, Toolbar},
    work::{Playground, log},
};
use crate::{
    controls::{Axis, Splitter},
    on_demand::on_demand,
    site::is_command,
    viewer::keys,
};
use leptos::{ev, prelude::*};
use lowerdeck_model::playground::{Action, Catalog, State, Study};

/// With no `state`, it opens at that of the address.
#[component]
pub fn PlaygroundPage(
    catalog: &'static Catalog,
    #[prop(optional)] state: Option<State>,
) -> impl IntoView {
    let page = Playground::start(catalog, state);
    listen_for_keys(page);
    log::listen_for_pastes(page);
    let dragging = file_drop::listen(page);
    let has_rewrites = Memo::new(move |_| page.state.read().program.options.rewrites.is_some());
    // In percent. Charts and maps need more room than values do, and two editors more than one.
    let fitting = Memo::new(move |_| match page.study.get() {
        Study::Plot | Study::Sweep => 25.0,
        Study::Bisect | Study::Reduce => 32.0,
        _ if has_rewrites.get() => 72.0,
        _ if page.state.read().call.simulate => 38.0,
        _ => 60.0,
    });
    let (width, height) = (RwSignal::new(35.0), RwSignal::new(fitting.get_untracked()));
    Effect::new(move || height.set(fitting.get()));
    let percent = |share: RwSignal<f64>| move || format!("{}%", share.get());
    view! {
        <Toolbar page />
        <Cautions page />
        <Show when=move || page.is_log.get()>
            {on_demand!(tools, |page: Playground| view! { <LogBar page /> })}
        </Show>
        <main
            class="playground"
            class:dragging=dragging
            class:outdated=move || page.compilation.phase.get().has_failed()
            class:wide=move || page.state.read().panes.wide
            class:of-log=page.is_log
            class:editing-passes=move || page.state.read().panes.edit_passes
        >
            <div class="program" style:width=percent(width)>
                <div class="source-slot" style:height=percent(height)>
                    <SourcePane page />
                    <Show when=move || has_rewrites.get()>
                        {on_demand!(extras, |page: Playground| view! { <RewritesPane page /> })}
                    </Show>
                </div>
                <Splitter label="Height of the source" axis=Axis::Y percent=height />
                <RunPane page />
            </div>
            <Splitter label="Width of the source" axis=Axis::X percent=width />
            <Steps page />
            <Step page />
        </main>
        <Notice page />
    }
}

fn listen_for_keys(page: Playground) {
    keys::listen(page.viewer, move |key| {
        match key {
            "g" => page.act(Action::FlipGeneric),
            "h" => page.act(Action::FlipWide),
            _ => return false,
        }
        true
    });
    let listener = window_event_listener(ev::keydown, move |event| {
        if event.key() == "Enter" && is_command(&event) {
            event.prevent_default();
            page.act(Action::ShowRun);
            page.run();
        }
    });
    on_cleanup(|| listener.remove());
}
