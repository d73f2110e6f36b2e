//! Links to pages and to lines, alone and in lists.

use super::navigation::Navigation;
use crate::controls::with_code;
use leptos::prelude::*;
use lowerdeck_api::browser::{Link, Place};

/// `TensorOps.td:310`; nothing for what is in no file.
pub fn place_link(place: &Place) -> AnyView {
    let label = format!("{}:{}", file_name(&place.file), place.line);
    let link = || view! { <a class="place" href=place.page() title=place.file.clone()>{label}</a> };
    (!place.file.is_empty()).then(link).into_any()
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Names side by side.
pub fn chips(links: &[Link]) -> AnyView {
    let chip = |link: &Link| {
        let Link { name, page, summary, .. } = link.clone();
        view! { <li><a href=page title=summary>{name}</a></li> }
    };
    view! { <ul class="chips">{links.iter().map(chip).collect_view()}</ul> }.into_any()
}

/// A name and its summary on each row. It keeps those that have every word of the filter.
pub fn rows(links: Vec<Link>, filter: Memo<String>) -> AnyView {
    let letters = links.iter().map(|link| link.name.len()).max().unwrap_or(0);
    let body = move || {
        let wanted = filter.read().to_lowercase();
        let kept = links.iter().filter(|link| {
            let text = format!("{} {}", link.name, link.summary).to_lowercase();
            wanted.split_whitespace().all(|word| text.contains(word))
        });
        let rows = kept.cloned().map(|Link { name, page, summary, .. }| {
            view! { <li><a href=page>{name}</a> <span>{with_code(&summary)}</span></li> }
        });
        match rows.collect_view() {
            rows if rows.is_empty() => {
                view! { <p class="hint">"None matches “" {filter.get()} "”."</p> }.into_any()
            }
            rows => {
                let letters = ("--letters", letters.to_string());
                view! { <ul class="rows" style=letters>{rows}</ul> }.into_any()
            }
        }
    };
    body.into_any()
}

/// A field whose text is a parameter of the address.
#[component]
pub fn Filter(navigation: Navigation, key: &'static str, label: &'static str) -> impl IntoView {
    let text = navigation.parameter(key);
    view! {
        <input
            class="filter"
            type="text"
            spellcheck="false"
            autocomplete="off"
            aria-label=label
            placeholder=label
            prop:value=move || text.get()
            on:input=move |event| navigation.replace(|it| it.with(key, &event_target_value(&event)))
        />
    }
}
