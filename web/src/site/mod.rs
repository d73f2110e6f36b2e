//! What every page has: its address, its header, and the search box.

mod address;
mod results;
mod search;

pub use address::{Address, pack, unpack};

use crate::kernels;
use leptos::prelude::*;
use search::Search;

/// Each with its section of the address.
const PAGES: [(&str, &str); 4] =
    [("Playground", ""), ("Kernels", kernels::PATH), ("Browse", "dialects"), ("ODS", "ods")];

pub fn set_title(title: &str) {
    document().set_title(&format!("{title} · Lowerdeck"));
}

/// The bar at the top of a page, with the page's own controls in its middle.
#[component]
pub fn Header(children: Children) -> impl IntoView {
    view! {
        <header class="toolbar">
            <h1>"Lowerdeck"</h1>
            {children()}
            <SiteLinks />
        </header>
    }
}

/// The right end of a header: the other pages, and the search box.
#[component]
pub fn SiteLinks() -> impl IntoView {
    // The playground's bar is full, and needs no link to itself.
    let shown = &PAGES[usize::from(Address::current().section.is_empty())..];
    let link = |&(title, section): &(&'static str, &str)| {
        view! { <a href=Address::new(section, "").to_string()>{title}</a> }
    };
    view! {
        <nav class="site-links" aria-label="Site">
            {shown.iter().map(link).collect_view()}
            <Search />
        </nav>
    }
}
