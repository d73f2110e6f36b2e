//! Opens the link that the address names, and lays it out.

use super::{
    again::Again,
    deletion::delete_button,
    facts::Facts,
    reader::{Lasting, Reader},
    step::Step,
    store, unopened,
};
use crate::{
    controls::{CopyButton, Notice},
    latest::Latest,
    on_demand::on_demand,
    site::{Header, set_title},
    viewer::{PassList, keys},
};
use leptos::prelude::*;
use lowerdeck_api::{Status, link::Link};
use lowerdeck_model::link::quote;
use std::sync::Arc;
use wasm_bindgen::JsValue;

#[component]
pub fn LinkPage() -> impl IntoView {
    let lasting = Lasting::start();
    let id = Memo::new(move |_| lasting.address.read().name.clone());
    let (link, task) = (RwSignal::new(None), Latest::scoped());
    Effect::new(move || {
        let id = id.get();
        task.start(async move { link.set(Some(store::open(&id).await.map(Arc::new))) });
    });
    let page = move || match &*link.read() {
        None => view! { <Header /> }.into_any(),
        Some(Ok(link)) => view! { <Opened link=link.clone() lasting /> }.into_any(),
        Some(Err(error)) => unopened(&error.to_string()),
    };
    view! {
        {page}
        <Notice notice=lasting.notice />
    }
}

#[component]
fn Opened(link: Arc<Link>, lasting: Lasting) -> impl IntoView {
    let reader @ Reader { viewer, place, .. } = Reader::start(link.clone(), lasting);
    keys::listen(viewer, |_| false);
    Effect::new(move || {
        let (subject, lines) = (&reader.link().title, place.read().lines);
        viewer.listing.get().iter().for_each(|it| set_title(&quote::title(subject, it, lines)));
    });
    let url = move || {
        let site = document().base_uri().ok().flatten().unwrap_or_default();
        site + &reader.address()
    };
    let for_review = move || match untrack(|| viewer.selected_listing()) {
        Some(it) => {
            quote::markdown(&reader.link().title, &it, place.read_untracked().lines, &url())
        }
        None => url(),
    };
    let is_again = RwSignal::new(false);
    Effect::watch(move || lasting.address.track(), move |_, _, _| is_again.set(false), false);
    // A memo, so that the step stays as it is while the address changes.
    let shows_again = Memo::new(move |_| is_again.get());
    let middle = move || match shows_again.get() {
        true => on_demand!(tools, |reader: Reader, is_again: RwSignal<bool>| {
            view! { <Again reader close=move || is_again.set(false) /> }
        }),
        false => view! { <Step reader /> }.into_any(),
    };
    let has_failed = link.trace.status == Status::Error;
    view! {
        <Header />
        <div class="link-head">
            <h2>{link.title.clone()}</h2>
            <p>
                {format!("{} · shared {}", link.trace.made_by(), date(link.created))}
                {has_failed.then(|| view! { " · " <b class="fault">"stopped at an error"</b> })}
            </p>
            <div class="link-actions">
                <CopyButton label="Copy link" text=url />
                <CopyButton label="Copy for review" text=for_review />
                <button
                    title="Compile this with today's toolchain, and see what differs"
                    aria-pressed=move || is_again.get().to_string()
                    on:click=move |_| is_again.update(|is| *is ^= true)
                >
                    "Run again"
                </button>
                <a
                    class="button"
                    title="Open a copy in the playground"
                    href=move || reader.address() + "&edit=1"
                >
                    "Edit"
                </a>
                {delete_button(link.id.clone(), Callback::new(|()| _ = window().location().reload()))}
            </div>
        </div>
        <main class="linked">
            <PassList viewer />
            {middle}
            <Facts reader />
        </main>
    }
}

/// In UTC, so that the author and the reviewer read the same.
fn date(seconds: i64) -> String {
    let moment = js_sys::Date::new(&JsValue::from_f64(seconds as f64 * 1000.0));
    let text = moment.to_json().as_string().unwrap_or_default();
    format!("{} UTC", text.get(..16).unwrap_or_default().replace('T', " "))
}
