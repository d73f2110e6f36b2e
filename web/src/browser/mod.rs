//! The codebase browser: records, files, the ODS playground, and the cards on IR.
//!
//! Its pages replace each other in place. `docs/browser.md` lists their addresses.

mod cards;
mod fetch;
mod file;
mod glue;
pub mod kinds;
mod lighting;
mod lists;
mod navigation;
mod ods;
mod record;
mod status;

pub use cards::explain_ir;
pub use glue::bring_into_view;
pub use status::Waiting;

use crate::site::{Address, Header};
use leptos::prelude::*;
use navigation::Navigation;

type Page = fn(Navigation) -> AnyView;

/// Each page's section of the address, and its title if the header leads to it.
const PAGES: [(&str, Option<&str>, Page); 10] = [
    ("dialects", Some("Dialects"), record::page),
    ("ops", Some("Ops"), record::page),
    ("types", Some("Types"), record::page),
    ("attributes", Some("Attributes"), record::page),
    ("interfaces", Some("Interfaces"), record::page),
    ("traits", Some("Traits"), record::page),
    ("passes", Some("Passes"), record::page),
    ("browse", Some("Files"), file::page),
    ("records", None, record::page),
    ("ods", None, ods::page),
];

pub fn has(section: &str) -> bool {
    PAGES.iter().any(|(name, ..)| *name == section)
}

#[component]
pub fn BrowserPage() -> impl IntoView {
    let navigation = Navigation::start();
    let section = Memo::new(move |_| navigation.address.read().section.clone());
    let tabs = PAGES.into_iter().filter_map(|(name, title, _)| {
        let current = move || (*section.read() == name).then_some("page");
        let href = Address::new(name, "").to_string();
        Some(view! { <a href=href aria-current=current>{title?}</a> })
    });
    let tabs = tabs.collect_view();
    let page = move || {
        let (.., page) = PAGES.into_iter().find(|(name, ..)| *section.read() == *name)?;
        Some(untrack(|| page(navigation.while_same(|address| address.section.clone()))))
    };
    view! {
        <Header><nav class="tabs" aria-label="Codebase">{tabs}</nav></Header>
        {page}
    }
}
