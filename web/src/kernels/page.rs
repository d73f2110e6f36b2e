//! The table, under its filter.

use super::{rows::Row, table::KernelTable};
use crate::{
    client,
    controls::{Choice, Picker},
    index::fetch,
    site::{self, Address, Header, sections},
};
use leptos::prelude::*;
use lowerdeck_api::{Kernel, Target};
use lowerdeck_model::units;
use lowerdeck_wire::Move;

#[component]
pub fn KernelsPage() -> impl IntoView {
    site::set_title("Kernels");
    view! {
        <Header />
        {fetch::show(fetch::start(client::kernels()), |kernels| listing(kernels.to_vec()))}
    }
}

fn listing(kernels: Vec<Kernel>) -> AnyView {
    let all: Vec<_> = kernels.leak().iter().flat_map(Row::all_of).collect();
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
    let target_named = |name: &str| if name == "gpu" { Target::Gpu } else { Target::Cpu };
    let target = RwSignal::new(target_named(Address::current().get("target")));
    Effect::new(move || {
        let target = if target.get() == Target::Gpu { "gpu" } else { "" };
        let address = Address::new(sections::KERNELS, "")
            .with("filter", &filter.read())
            .with("target", target);
        address.put_in_history(Move::Replace);
    });
    let body = move || match rows.get() {
        rows if rows.is_empty() => {
            view! { <p class="hint">"No kernel matches “" {filter.get()} "”."</p> }.into_any()
        }
        rows => view! {
            <p class="hint">
                "Each cell opens a kernel in the playground. Its column is the type that it takes. "
                "It gives the same type (●), or the one that the cell names."
            </p>
            <KernelTable rows target=target.get() />
        }
        .into_any(),
    };
    view! {
        <div class="kernel-bar">
            <h2>"Kernels"</h2>
            <input
                class="filter"
                type="text"
                spellcheck="false"
                autocomplete="off"
                aria-label="Filter"
                placeholder="Filter by name or type"
                prop:value=move || filter.get()
                on:input=move |event| filter.set(event_target_value(&event))
            />
            <Picker
                label="Target"
                choices=Vec::from(["cpu", "gpu"].map(Choice::plain))
                value=Signal::derive(move || target.get().name().to_owned())
                on_pick=move |name| target.set(target_named(&name))
            />
            <p class="status" role="status">{extent}</p>
        </div>
        <main class="kernels">{body}</main>
    }
    .into_any()
}
