//! An editor that follows a text, its language and its diagnostics.

use crate::code::{Editor, derived_rows, heat_rows};
use leptos::{html::Div, prelude::*};
use lowerdeck_api::{Derived, Diagnostic, LineShare, Position};
use lowerdeck_listing::Syntax;
use lowerdeck_wire::Lit;
use std::{rc::Rc, sync::Arc};

#[component]
pub fn CodeEditor(
    label: &'static str,
    #[prop(into)] text: Signal<Arc<str>>,
    #[prop(into)] syntax: Signal<Syntax>,
    #[prop(into)] problems: Signal<Vec<Diagnostic>>,
    /// Also learns whether a paste replaced the whole text.
    #[prop(into)]
    on_edit: Callback<(Arc<str>, bool)>,
    /// Sends the caret there.
    #[prop(into, optional)]
    caret: Signal<Option<Position>>,
    /// Lines to light, from 1. The first is brought into sight.
    #[prop(into, optional)]
    lit: Signal<Vec<usize>>,
    /// For a hover on the ops at their `source_line`.
    #[prop(into, optional)]
    derived: Signal<Vec<Derived>>,
    /// For the gutter: where a run's time went.
    #[prop(into, optional)]
    shares: Signal<Vec<LineShare>>,
    /// For the gutter: the verdicts on a test's checks.
    #[prop(into, optional)]
    checks: Signal<Vec<Diagnostic>>,
    /// Takes the line whose number was clicked.
    #[prop(into, optional)]
    on_choose: Option<Callback<usize>>,
) -> impl IntoView {
    let host = NodeRef::<Div>::new();
    let syntax = Memo::new(move |_| syntax.get());
    Effect::new(move || {
        let Some(host) = host.get() else { return };
        // What the editor holds, to tell its own edits from a text that comes from elsewhere.
        let held = StoredValue::new(None::<Arc<str>>);
        let edit = move |text, whole| {
            let text = Arc::<str>::from(text);
            held.set_value(Some(text.clone()));
            on_edit.run((text, whole));
        };
        let choose = move |line| on_choose.into_iter().for_each(|it| it.run(line));
        let editor = Rc::new(Mounted(Editor::mount(&host, edit, choose)));
        let [reader, opener, underliner, deriver, heater, lighter, checker] =
            [(); 7].map(|()| editor.clone());
        Effect::new(move || reader.0.read_as(label, syntax.get()));
        Effect::new(move || {
            let text = text.get();
            if held.read_value().as_ref() != Some(&text) {
                opener.0.open(&text);
                held.set_value(Some(text));
            }
        });
        Effect::new(move || checker.0.mark_checks(&checks.read()));
        Effect::new(move || underliner.0.underline(&problems.get()));
        Effect::new(move || {
            deriver.0.derive(&derived_rows(&derived.read(), &|op| op.source_line?.checked_sub(1)));
        });
        Effect::new(move || heater.0.heat(&heat_rows(&shares.read(), &|line| line.checked_sub(1))));
        Effect::new(move || {
            let indices = lit.get().into_iter().filter_map(|line| line.checked_sub(1));
            let lights: Vec<_> =
                indices.map(|row| Lit { row, class: "related", part: None }).collect();
            lighter.0.light(&lights);
            lights.first().into_iter().for_each(|first| lighter.0.reveal(first.row));
        });
        Effect::new(move || {
            caret.get().into_iter().for_each(|it| editor.0.go_to(it.line, it.column))
        });
    });
    view! { <div class="editor" node_ref=host /> }.into_any()
}

struct Mounted(Editor);

impl Drop for Mounted {
    fn drop(&mut self) {
        self.0.close();
    }
}
