//! Picks the program that runs the passes, and another to compare it with.

use crate::{
    client,
    controls::{Choice, Picker},
    playground::work::Playground,
};
use leptos::prelude::*;
use lowerdeck_api::{Toolchain, ToolchainList};
use lowerdeck_model::playground::{Action, fields};
use wasm_bindgen_futures::spawn_local;

#[component]
pub fn ToolchainPickers(page: Playground) -> impl IntoView {
    let names = RwSignal::new(Vec::<String>::new());
    spawn_local(async move {
        let list = client::get::<ToolchainList>("toolchains".into()).await.unwrap_or_default();
        let mut all: Vec<_> = list.toolchains.into_iter().map(|it| it.name).collect();
        all.dedup();
        names.try_set(all);
    });
    let field = fields::named("toolchain");
    let chosen = Signal::derive(move || (field.get)(&page.state.read()));
    let choices = move || {
        // An address may name one that this server lacks.
        let absent = Some(chosen.get()).filter(|it| !it.is_empty() && !names.read().contains(it));
        let named = names.get().into_iter().chain(absent).map(|it| Choice::plain(&it));
        [Choice::new("", "automatic")].into_iter().chain(named).collect()
    };
    let others = move || {
        let others =
            names.get().into_iter().filter(|it| *it != chosen.get()).map(|it| Choice::plain(&it));
        [Choice::new("", "compare with…")].into_iter().chain(others).collect()
    };
    let is_chosen = move || !["", Toolchain::BUILTIN].contains(&&*chosen.get());
    // No other toolchain reads a template.
    let has_choice = move || names.read().len() > 1 && !page.is_template.get();
    view! {
        <Show when=move || has_choice() || is_chosen()>
            <Picker
                label="Toolchain"
                choices=Signal::derive(choices)
                value=chosen
                on_pick=move |name| page.act(Action::Set(field, name))
            />
        </Show>
        <Show when=is_chosen>
            <Picker
                label="Compare with toolchain"
                bare=true
                choices=Signal::derive(others)
                value=Signal::derive(move || page.state.with(|_| String::new()))
                on_pick=move |name: String| {
                    if !name.is_empty() {
                        page.act(Action::CompareWithToolchain(name));
                    }
                }
            />
        </Show>
    }
}
