//! The second editor, for PDLL patterns or a transform script.

use super::problems::{PaneProblems, marks};
use crate::{
    code::syntax_of,
    controls::{Choice, CodeEditor, Picker},
    playground::work::Playground,
};
use leptos::prelude::*;
use lowerdeck_api::{RewriteLanguage, Rewrites};
use lowerdeck_model::playground::{Action, fields, rewrites::starter};
use std::sync::Arc;

const LANGUAGES: [(&str, &str); 2] = [("pdll", "PDLL patterns"), ("transform", "transform script")];

#[component]
pub fn RewritesPane(page: Playground) -> impl IntoView {
    let held =
        Memo::new(move |_| page.state.read().program.options.rewrites.clone().unwrap_or_default());
    // The text in the other language, so that a look at one does not lose the other.
    let aside = StoredValue::new(None::<Rewrites>);
    let pick = move |name: String| {
        let language =
            if name == "pdll" { RewriteLanguage::Pdll } else { RewriteLanguage::Transform };
        let kept = aside.write_value().replace(held.get_untracked());
        let rewrites = kept.filter(|it| it.language == language).unwrap_or(starter(language));
        page.act(Action::UseRewrites(rewrites));
    };
    let name = move || (fields::named("rewrites").get)(&page.state.read());
    let edit = move |(text, _): (Arc<str>, bool)| page.act(Action::TypeRewrites((*text).into()));
    let close = move |_| {
        page.act(Action::DropRewrites);
        page.announcer.say_undoable("The rewrites are closed, and no longer applied.".into());
    };
    view! {
        <section class="pane rewrites" aria-label="Your rewrites">
            <header>
                <h2>"Rewrites"</h2>
                <Picker
                    label="Language of the rewrites"
                    bare=true
                    choices=Vec::from(LANGUAGES.map(|(value, label)| Choice::new(value, label)))
                    value=Signal::derive(name)
                    on_pick=pick
                />
                <span class="spacer" />
                <button class="quiet" on:click=close>"Close"</button>
            </header>
            <CodeEditor
                label="Rewrites"
                text=Signal::derive(move || held.read().text.as_str().into())
                syntax=Signal::derive(move || syntax_of(held.read().language))
                problems=marks(page, true)
                caret=page.carets[1]
                on_edit=Callback::new(edit)
            />
            <PaneProblems page in_rewrites=true />
        </section>
    }
    .into_any()
}
