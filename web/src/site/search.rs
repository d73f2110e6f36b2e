//! The search box, which `/` opens on every page.

use super::{
    is_command, is_within,
    results::{self, Results},
};
use crate::{
    client::Call,
    controls::{bring_into_view, fault},
    index::status::Waiting,
    latest::Latest,
};
use leptos::{
    ev,
    html::{Dialog, Input},
    prelude::*,
};
use lowerdeck_api::browser::{SearchResult, SearchResults, escaped};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// Where a slash is text.
const TEXT_FIELDS: &str =
    "input:not([type=checkbox]), textarea, [contenteditable=true]:not([aria-readonly=true])";
/// What a search can be narrowed to, with the route's name for it.
const SCOPES: [(&str, &str); 7] = [
    ("All", ""),
    ("Ops", "op"),
    ("Passes", "pass"),
    ("Classes", "class"),
    ("Functions", "function"),
    ("Records", "record"),
    ("Files", "file"),
];

#[derive(Clone, Copy, Default)]
struct State {
    query: RwSignal<String>,
    scope: RwSignal<&'static str>,
    /// In the order in which they are shown. The last ones stay until the next have come.
    found: RwSignal<Option<Result<Vec<SearchResult>, String>>>,
    selected: RwSignal<usize>,
    busy: RwSignal<bool>,
    /// Enter came before the answer to the last key did.
    open_first: StoredValue<bool>,
    request: Latest,
}

impl State {
    fn search(self) {
        let (query, scope) = (self.query.get_untracked(), self.scope.get_untracked());
        self.open_first.set_value(false);
        self.busy.set(!query.trim().is_empty());
        if query.trim().is_empty() {
            self.request.cancel();
            return self.found.set(None);
        }
        let kind = if scope.is_empty() { String::new() } else { format!("&kind={scope}") };
        let route = format!("search?q={}&limit=60{kind}", escaped(query.trim()));
        self.request.start(async move {
            let answer = async { Call::get(&route).await?.json::<SearchResults>().await }.await;
            let found = answer.map(|answer| results::grouped(answer.results));
            self.found.set(Some(found.map_err(|error| error.to_string())));
            self.selected.set(0);
            self.busy.set(false);
            if self.open_first.get_value() {
                request_animation_frame(move || self.open_selected());
            }
        });
    }

    fn close(self) {
        self.open_first.set_value(false);
        if !self.scope.get_untracked().is_empty() {
            self.scope.set("");
            self.search();
        }
    }

    fn selected_link(self) -> Option<HtmlElement> {
        let link = document().get_element_by_id(&results::id(self.selected.get_untracked()));
        link.map(JsCast::unchecked_into)
    }

    fn open_selected(self) {
        self.selected_link().inspect(|link| link.click());
    }

    fn count(self) -> usize {
        self.found.read().iter().flatten().map(Vec::len).sum()
    }

    fn press(self, event: &ev::KeyboardEvent) {
        let count = untrack(|| self.count()).max(1);
        match &*event.key() {
            _ if event.is_composing() => return,
            "ArrowDown" => self.selected.update(|at| *at = (*at + 1) % count),
            "ArrowUp" => self.selected.update(|at| *at = (*at + count - 1) % count),
            "Enter" if self.busy.get_untracked() => self.open_first.set_value(true),
            "Enter" => self.open_selected(),
            _ => return,
        }
        event.prevent_default();
        self.selected_link().inspect(|link| bring_into_view(link, ".found"));
    }
}

#[component]
pub fn Search() -> impl IntoView {
    let state = State::default();
    let (dialog, input) = (NodeRef::<Dialog>::new(), NodeRef::<Input>::new());
    let open = move || {
        _ = dialog.get_untracked().map(|dialog| dialog.show_modal());
        input.get_untracked().inspect(|input| input.select());
    };
    let listener = window_event_listener(ev::keydown, move |event| {
        if event.key() == "/" && !is_command(&event) && !is_within(&event, TEXT_FIELDS) {
            event.prevent_default();
            open();
        }
    });
    on_cleanup(|| listener.remove());
    // A click on the backdrop has the dialog itself as its target.
    let close = move |event: ev::MouseEvent| {
        if is_within(&event, "a") || !is_within(&event, ".search > *") {
            dialog.get_untracked().inspect(|dialog| dialog.close());
        }
    };
    let scope = |(title, kind): (&'static str, &'static str)| {
        let choose = move |_| {
            state.scope.set(kind);
            state.search();
            _ = input.get_untracked().map(|input| input.focus());
        };
        let pressed = move || (state.scope.get() == kind).to_string();
        view! { <button aria-pressed=pressed on:click=choose>{title}</button> }
    };
    let body = move || {
        match state.found.get() {
        None if state.busy.get() => view! { <Waiting /> }.into_any(),
        None => view! {
            <p class="hint">"Try tensor.empty, EmptyOp, one-shot or OpBase.td."</p>
        }
        .into_any(),
        Some(Err(cause)) => view! { <div class="unloaded">{fault(cause)} <button on:click=move |_| state.search()>"Try again"</button></div> }.into_any(),
        Some(Ok(found)) if found.is_empty() => {
            let query = state.query.get_untracked();
            view! { <p class="hint" role="status">"Nothing matches “" {query} "”."</p> }.into_any()
        }
        Some(Ok(found)) => view! { <Results found selected=state.selected /> }.into_any(),
    }
    };
    view! {
        <button class="search-button" aria-keyshortcuts="/" on:click=move |_| open()>
            "Search" <kbd aria-hidden="true">"/"</kbd>
        </button>
        // The playground's one-letter keys must not act behind the dialog.
        <dialog
            node_ref=dialog
            class="search"
            aria-label="Search"
            on:click=close
            on:keydown=|event| event.stop_propagation()
            on:close=move |_: ev::Event| state.close()
        >
            <input
                node_ref=input
                type="text"
                role="combobox"
                spellcheck="false"
                autocomplete="off"
                autocapitalize="off"
                maxlength="200"
                aria-label="Name to find"
                aria-controls="search-results"
                aria-expanded=move || (state.count() > 0).to_string()
                aria-activedescendant=move || {
                    (state.count() > 0).then(|| results::id(state.selected.get()))
                }
                placeholder="An op, a pass, a class, a record or a file"
                on:input=move |event| {
                    state.query.set(event_target_value(&event));
                    state.search();
                }
                on:keydown=move |event| state.press(&event)
            />
            <div class="scopes" role="group" aria-label="Kind">{SCOPES.map(scope)}</div>
            <div class="found" aria-busy=move || state.busy.get().to_string()>{body}</div>
        </dialog>
    }
}
