//! The page of the built-in kernels: a table of ops by types, which leads to the playground.

mod rows;
mod table;

use crate::{client, units};
use leptos::prelude::*;
use lowerdeck_api::Kernel;
use rows::Row;
use table::KernelTable;
use wasm_bindgen::JsValue;

/// The page's address, from the playground's.
pub const PATH: &str = "kernels";

#[component]
pub fn KernelsPage(kernels: Result<Vec<Kernel>, client::Error>) -> impl IntoView {
    document().set_title("Kernels · Lowerdeck");
    let fault = kernels.as_ref().err().map(ToString::to_string);
    let all: Vec<_> = kernels.unwrap_or_default().leak().iter().flat_map(Row::all_of).collect();
    let filter = RwSignal::new(filter_in_address());
    let rows = Memo::new(move |_| {
        all.iter().filter(|row| row.matches(&filter.read())).cloned().collect::<Vec<_>>()
    });
    let extent = move || {
        let rows = rows.read();
        let templates =
            units::count(rows.chunk_by(|a, b| a.kernel == b.kernel).count(), "template");
        let kernels = units::count(rows.iter().flat_map(Row::pairs).count(), "kernel");
        format!("{templates}, {kernels}")
    };
    let set_filter = move |event| {
        filter.set(event_target_value(&event));
        put_in_address(&filter.read());
    };
    let body = move || match (&fault, rows.get()) {
        (Some(fault), _) => view! { <p class="fault" role="alert">{fault.clone()}</p> }.into_any(),
        (None, rows) if rows.is_empty() => {
            view! { <p class="hint">"No kernel matches “" {filter.get()} "”."</p> }.into_any()
        }
        (None, rows) => view! {
            <p class="hint">
                "Each cell opens a kernel in the playground. Its column is the type that it takes. "
                "It gives the same type (●), or the one that the cell names."
            </p>
            <KernelTable rows />
        }
        .into_any(),
    };
    view! {
        <header class="toolbar">
            <h1>"Lowerdeck"</h1>
            <input
                class="filter"
                type="text"
                spellcheck="false"
                autocomplete="off"
                aria-label="Filter"
                placeholder="Filter by name or type"
                prop:value=move || filter.get()
                on:input=set_filter
            />
            <p class="status" role="status">{extent}</p>
            <a href="./">"Playground"</a>
        </header>
        <main class="kernels">{body}</main>
    }
}

fn filter_in_address() -> String {
    let query = window().location().search().unwrap_or_default();
    let mut pairs = form_urlencoded::parse(query.trim_start_matches('?').as_bytes());
    pairs.find(|(key, _)| key == "filter").map(|(_, text)| text.into_owned()).unwrap_or_default()
}

fn put_in_address(filter: &str) {
    let encoded: String = form_urlencoded::byte_serialize(filter.as_bytes()).collect();
    let address = if filter.is_empty() { PATH.into() } else { format!("{PATH}?filter={encoded}") };
    // The page works on if the browser refuses; only Back and reload suffer.
    _ = (window().history())
        .and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&address)));
}
