//! The editor, with the pipeline above it and the diagnostics below.

use super::{
    pipeline::{PassEditor, PipelinePicker, PipelineText},
    problems::Problems,
};
use crate::{
    code::Editor,
    playground::{
        file_drop,
        model::{
            Phase, Playground,
            steps::{SOURCE, Spot},
            trail::Trails,
        },
    },
};
use leptos::{html, prelude::*};
use std::{rc::Rc, sync::Arc};
use web_sys::{HtmlElement, HtmlInputElement};

#[component]
pub fn SourcePane(page: Playground, trails: Trails) -> impl IntoView {
    let host = NodeRef::<html::Div>::new();
    Effect::new(move || {
        if let Some(host) = host.get() {
            mount_editor(page, trails, &host);
        }
    });

    let chooser = NodeRef::<html::Input>::new();
    let choose = move |_| chooser.get().iter().for_each(|chooser| chooser.click());
    let open = move |event| {
        let chooser = event_target::<HtmlInputElement>(&event);
        if let Some(file) = chooser.files().and_then(|files| files.get(0)) {
            file_drop::open(page, file);
        }
        // So that choosing the same file again, after it has changed, opens it again.
        chooser.set_value("");
    };
    let problems =
        move || view! { <Problems page diagnostics=page.compilation.diagnostics.get() /> };
    let retry = move |_| page.compile(false);
    view! {
        <section class="pane source" aria-label="Program">
            <header>
                <h2>{move || if page.is_template.get() { "Template" } else { "MLIR" }}</h2>
                <button class="quiet" on:click=choose>"Open…"</button>
                <input node_ref=chooser type="file" hidden on:change=open />
                <span class="spacer" />
                <PipelinePicker page />
            </header>
            <PipelineText page />
            <div class="editor" node_ref=host />
            <Show when=move || page.state.read().edit_passes>
                <PassEditor page />
            </Show>
            <div class="source-problems" role="log" aria-label="Diagnostics">
                {problems}
                <Show when=move || page.compilation.phase.get() == Phase::Unanswered>
                    <button class="retry" on:click=retry>"Try again"</button>
                </Show>
            </div>
        </section>
    }
}

fn mount_editor(page: Playground, trails: Trails, host: &HtmlElement) {
    // What the editor holds, to tell its own edits from a text that comes from elsewhere.
    let held = StoredValue::new(None::<Arc<str>>);
    let edit = move |text, whole| {
        let text = Arc::<str>::from(text);
        held.set_value(Some(text.clone()));
        if whole { page.replace_source(text) } else { page.edit_source(text) }
    };
    let choose = move |line| page.choose(Spot { step: SOURCE.into(), line, value: None });
    let editor = Rc::new(Editor::mount(host, edit, choose));
    let [opener, underliner, lighter] = [(); 3].map(|()| editor.clone());
    Effect::new(move || {
        let source = Some(page.state.read().source.clone());
        if *held.read_value() != source {
            opener.open(source.as_deref().unwrap_or_default());
            held.set_value(source);
        }
    });
    Effect::new(move || underliner.underline(&page.compilation.diagnostics.get()));
    let related = Memo::new(move |_| {
        let own = page.state.read().op.clone().filter(|op| op.step == SOURCE).map(|op| op.line);
        let lines = trails.related(0).into_iter().filter(|&line| Some(line) != own);
        own.into_iter().chain(lines).filter_map(|line| line.checked_sub(1)).collect::<Vec<_>>()
    });
    Effect::new(move || {
        let indices = related.get();
        lighter.light(&indices.iter().map(|&index| (index, "related", None)).collect::<Vec<_>>());
        indices.first().into_iter().for_each(|&index| lighter.reveal(index));
    });
    Effect::new(move || {
        if let Some(at) = page.caret.get() {
            editor.go_to(at.line, at.column);
        }
    });
}
