//! The menu of the options that most people leave alone.

use crate::{on_demand::on_demand, playground::work::Playground};
use leptos::prelude::*;
use lowerdeck_api::Target;
use lowerdeck_model::playground::{
    Action,
    fields::{Control, FIELDS, Field, MenuEntry},
};

#[component]
pub fn OptionsMenu(page: Playground) -> impl IntoView {
    // An option that is out of sight must not be forgotten.
    let badge = move || {
        let set = entries().filter(|(field, _)| !(field.get)(&page.state.read()).is_empty());
        Some(set.count()).filter(|&count| count > 0)
    };
    let is_wanted = RwSignal::new(false);
    let has_been_opened = Memo::new(move |_| is_wanted.get());
    let groups =
        move || has_been_opened.get().then(|| on_demand!(tools, |page: Playground| groups(page)));
    view! {
        <button class="options-button" popovertarget="options" on:click=move |_| is_wanted.set(true)>
            "Options" <span class="badge">{badge}</span>
        </button>
        <div id="options" class="options" popover="auto" role="group" aria-label="Options">
            {groups}
        </div>
    }
}

fn entries() -> impl Iterator<Item = (&'static Field, MenuEntry)> {
    FIELDS.iter().filter_map(|field| Some((field, field.menu?)))
}

fn groups(page: Playground) -> impl IntoView {
    let group = |entries: &[(&'static Field, MenuEntry)]| {
        let rows = entries.iter().map(|&(field, entry)| view! { <OptionRow page field entry /> });
        view! { <fieldset><legend>{entries[0].1.group}</legend>{rows.collect_view()}</fieldset> }
    };
    let entries: Vec<_> = entries().collect();
    entries.chunk_by(|a, b| a.1.group == b.1.group).map(group).collect_view()
}

#[component]
fn OptionRow(page: Playground, field: &'static Field, entry: MenuEntry) -> impl IntoView {
    let value = Memo::new(move |_| (field.get)(&page.state.read()));
    let fault = RwSignal::new(None);
    let set = move |text: &str| {
        fault.set(field.fault_in(text.trim()));
        page.act(Action::Set(field, text.trim().into()));
    };
    let control = match entry.control {
        Control::Switch(is_on_by_default) => view! {
            <input
                type="checkbox"
                prop:checked=move || value.read().is_empty() == is_on_by_default
                on:change=move |event| set(if event_target_checked(&event) { "1" } else { "0" })
            />
        }
        .into_any(),
        Control::Text(default) => view! {
            <input
                type="text"
                spellcheck="false"
                placeholder=default
                aria-invalid=move || fault.read().is_some().to_string()
                prop:value=move || value.get()
                on:change=move |event| set(&event_target_value(&event))
            />
        }
        .into_any(),
    };
    let is_gpu = move || page.state.read().program.options.target == Target::Gpu;
    let label = move || entry.gpu_label.filter(|_| is_gpu()).unwrap_or(entry.label);
    view! {
        <label><span>{label}</span>{control}</label>
        {move || fault.get().map(|it| view! { <p class="fault" role="alert">"Give " {it}</p> })}
    }
}
