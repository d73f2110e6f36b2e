//! The bar at the top of a page, and its ways to the other pages.

use super::{Address, search::Search, sections};
use leptos::{html::Div, prelude::*};

/// Each page's title, its section of the address, and what it is for.
const PAGES: [(&str, &str, &str); 6] = [
    ("Playground", "", "See the IR after every pass, and run it"),
    ("Learn", sections::LESSONS, "Lessons on lowering, with exercises"),
    ("Kernels", sections::KERNELS, "Every built-in template, by type"),
    ("Browse", "dialects", "MLIR's ops, passes and headers"),
    ("ODS", "ods", "The C++ that your TableGen generates"),
    ("Workers", sections::WORKERS, "The machines that run the jobs"),
];
/// So many stand in the bar itself, where it has room. The menu has them all.
const IN_BAR: usize = 4;

/// The page's own controls stand in its middle.
#[component]
pub fn Header(#[prop(optional)] children: Option<Children>) -> impl IntoView {
    view! {
        <header class="toolbar">
            <h1>"Lowerdeck"</h1>
            {children.map(|children| children())}
            <SiteLinks />
        </header>
    }
}

/// The right end of a header: the other pages, and the search box.
#[component]
pub fn SiteLinks() -> impl IntoView {
    let section = Address::current().section;
    let menu = NodeRef::<Div>::new();
    let href = |section| Address::new(section, "").to_string();
    // The playground's bar is full, and needs no link to itself.
    let in_bar = PAGES[usize::from(section.is_empty())..IN_BAR].iter().map(|&(title, to, _)| {
        let is_here = to == section || (sections::is_browser(to) && sections::is_browser(&section));
        view! { <a href=href(to) aria-current=is_here.then_some("true")>{title}</a> }
    });
    let in_menu = PAGES.iter().map(|&(title, to, purpose)| {
        view! { <a href=href(to)>{title} " " <small>{purpose}</small></a> }
    });
    // The browser's pages replace each other under it.
    let close = move |_| _ = menu.get_untracked().map(|menu| menu.hide_popover());
    view! {
        <nav class="site-links" aria-label="Site">
            {in_bar.collect_view()}
            <Search />
            <button class="menu-button" popovertarget="pages" aria-label="All pages" />
            <div node_ref=menu id="pages" class="pages" popover="auto" on:click=close>
                {in_menu.collect_view()}
            </div>
        </nav>
    }
}

pub fn set_title(title: &str) {
    document().set_title(&format!("{title} · Lowerdeck"));
}
