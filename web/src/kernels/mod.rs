//! The page of the built-in kernels: a table of ops by types, which leads to the playground.

mod rows;
mod table;

use crate::{
    client,
    site::{self, Address, Header},
    units,
};
use leptos::prelude::*;
use lowerdeck_api::Kernel;
use rows::Row;
use table::KernelTable;
use wasm_bindgen::JsValue;

/// The page's address, from the playground's.
pub const PATH: &str = "kernels";

#[component]
pub fn KernelsPage(kernels: Result<Vec<Kernel>, client::Error>) -> impl IntoView {
    site::set_title("Kernels");
    let fault = kernels.as_ref().err().map(ToString::to_string);
    let all: Vec<_> = kernels.unwrap_or_default().leak().iter().flat_map(Row::all_of).collect();
    let filter = RwSignal::new(Address::current().get("filter").to_owned());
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
        <Header>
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
        </Header>
        <main class="kernels">{body}</main>
    }
}

fn put_in_address(filter: &str) {
    let address = Address::new(PATH, "").with("filter", filter).to_string();
    // The page works on if the browser refuses; only Back and reload suffer.
    _ = (window().history())
        .and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&address)));
}
