//! The editor, with the pipeline above it and the diagnostics below.

use super::{
    pipeline::{PassEditor, PipelinePicker, PipelineText},
    problems::{PaneProblems, marks},
    questions::TestVerdict,
};
use crate::{
    controls::CodeEditor,
    on_demand::on_demand,
    playground::{
        file_drop,
        work::{Phase, Playground},
    },
};
use leptos::{html, prelude::*};
use lowerdeck_api::{Language, RewriteLanguage};
use lowerdeck_listing::Syntax;
use lowerdeck_model::{
    playground::{Action, Study, rewrites::starter, source},
    trace::{Look, Spot, steps},
};
use web_sys::HtmlInputElement;

#[component]
pub fn SourcePane(page: Playground) -> impl IntoView {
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
    let title = move || match page.state.read().program.options.language {
        Language::Graphdef => "GraphDef",
        _ if page.is_template.get() => "Template",
        _ => "MLIR",
    };
    let is_tested = Memo::new(move |_| {
        page.study.get() == Study::Test || source::is_test(&page.state.read().program.source)
    });
    let retry = move |_| page.compilation.retry();
    view! {
        <section class="pane source" aria-label="Program">
            <header>
                <h2>{title}</h2>
                <button class="quiet" on:click=choose>"Open…"</button>
                <input node_ref=chooser type="file" hidden on:change=open />
                <button
                    class="quiet"
                    title="Apply PDLL patterns or a transform script of your own"
                    hidden=move || page.state.read().program.options.rewrites.is_some()
                    on:click=move |_| page.act(Action::UseRewrites(starter(RewriteLanguage::Pdll)))
                >
                    "Rewrites…"
                </button>
                <span class="spacer" />
                <PipelinePicker page />
            </header>
            <PipelineText page />
            <SourceEditor page />
            <Show when=move || page.state.read().panes.edit_passes>
                {on_demand!(tools, |page: Playground| view! { <PassEditor page /> })}
            </Show>
            <Show when=move || is_tested.get()>
                {on_demand!(tools, |page: Playground| view! { <TestVerdict page /> })}
            </Show>
            <PaneProblems page in_rewrites=false />
            <Show when=move || page.compilation.phase.get() == Phase::Unanswered>
                <p class="retry"><button on:click=retry>"Try again"</button></p>
            </Show>
        </section>
    }
}

#[component]
fn SourceEditor(page: Playground) -> impl IntoView {
    let viewer = page.viewer;
    let edit = move |(text, whole)| match whole {
        true => page.open_text(text),
        false => page.act(Action::TypeSource(text)),
    };
    let choose = move |line| {
        viewer.look(Look::Choose(Spot { step: steps::SOURCE.into(), line, value: None }))
    };
    let related = Memo::new(move |_| {
        let own = viewer.viewing.read().op.clone().filter(|op| op.step == steps::SOURCE);
        viewer.trails.lines(0, own.map(|op| op.line))
    });
    let syntax = move || match page.state.read().program.options.language {
        Language::Graphdef => Syntax::TextProto,
        _ => Syntax::Mlir,
    };
    let derived = move || {
        let compiled = page.current.get();
        let mut steps = compiled.iter().flat_map(|it| &it.trace.steps);
        steps.find(|it| !it.derived.is_empty()).map(|it| it.derived.clone()).unwrap_or_default()
    };
    view! {
        <CodeEditor
            label="Source"
            text=Signal::derive(move || page.state.read().program.source.clone())
            syntax=Signal::derive(syntax)
            problems=marks(page, false)
            derived=Signal::derive(derived)
            shares=Signal::derive(move || page.profile.get().map(|it| it.source.clone()).unwrap_or_default())
            checks=page.checks
            caret=page.carets[0]
            lit=related
            on_edit=Callback::new(edit)
            on_choose=choose
        />
    }
}
