//! The frame of the browser's pages.

use super::{file, navigation::Navigation, ods, record};
use crate::site::{Address, Header, sections};
use leptos::prelude::*;

#[component]
pub fn BrowserPage() -> impl IntoView {
    let navigation = Navigation::start();
    let section = Memo::new(move |_| navigation.address.read().section.clone());
    let tabs = sections::BROWSER.into_iter().filter_map(|(name, title)| {
        let current = move || (*section.read() == name).then_some("page");
        let href = Address::new(name, "").to_string();
        Some(view! { <a href=href aria-current=current>{title?}</a> })
    });
    let tabs = tabs.collect_view();
    let page = move || {
        let page = match &**section.read() {
            "browse" => file::page,
            "ods" => ods::page,
            _ => record::page,
        };
        untrack(|| page(navigation.while_same(|address| address.section.clone())))
    };
    view! {
        <Header><nav class="tabs" aria-label="Codebase">{tabs}</nav></Header>
        {page}
    }
}
