//! Finds a pass among all that there are, to add it.

use crate::{
    controls::{hint, unloaded},
    playground::work::Playground,
    viewer::pass_page,
};
use leptos::{ev, prelude::*};
use lowerdeck_api::PassInfo;
use lowerdeck_listing::pipeline::Pass;
use lowerdeck_model::playground::passes;

const MAX_LISTED: usize = 40;

/// `place` says where a new pass would go.
#[component]
pub fn PassSearch(
    page: Playground,
    place: Signal<String>,
    #[prop(into)] on_add: Callback<Pass>,
) -> impl IntoView {
    let query = RwSignal::new(String::new());
    let found = Memo::new(move |_| passes::search(&page.viewer.registry.passes(), &query.read()));
    let add = move |pass: &PassInfo| {
        on_add.run(Pass::new(&pass.name, pass.anchor.as_deref()));
        query.set(String::new());
    };
    let is_asked = move || !query.read().trim().is_empty();
    let press = move |event: ev::KeyboardEvent| match &*event.key() {
        "Enter" if is_asked() => found.get().first().into_iter().for_each(add),
        "Escape" => query.set(String::new()),
        _ => {}
    };
    let row = move |pass: PassInfo| {
        let options = pass.options.iter().map(|it| &*it.name).collect::<Vec<_>>().join(", ");
        let (name, summary, own) = (pass.name.clone(), pass.summary.clone(), pass.own);
        let (link, label) = (pass_page(&name), format!("Add {name}"));
        view! {
            <li>
                <button aria-label=label on:click=move |_| add(&pass)>"Add"</button>
                <div>
                    <a href=link>{name}</a>
                    {own.then(|| view! { <span class="tag">"Lowerdeck's own"</span> })}
                    <p>{summary}</p>
                    <p class="remark">{options}</p>
                </div>
            </li>
        }
    };
    let results = move || {
        let found = is_asked().then(|| found.get())?;
        let end = match (found.len(), page.viewer.registry.failure.get()) {
            (_, Some(cause)) => Some(unloaded(cause)),
            (0, _) => Some(hint("No pass has these words in its name or its summary.")),
            (..=MAX_LISTED, _) => None,
            (count, _) => Some(hint(format!("And {} more.", count - MAX_LISTED))),
        };
        let rows = found.into_iter().take(MAX_LISTED).map(row).collect_view();
        Some(view! {
            <div class="found-passes"><ul aria-label="Passes found">{rows}</ul>{end}</div>
        })
    };
    let invitation = move || {
        format!("Search {} passes, to add one {}", page.viewer.registry.passes().len(), place.get())
    };
    view! {
        <input
            type="text"
            aria-label="Search all passes"
            placeholder=invitation
            spellcheck="false"
            prop:value=move || query.get()
            on:input=move |event| query.set(event_target_value(&event))
            on:keydown=press
        />
        {results}
    }
}
