//! What every page's header has, and the links from a name to its page.

use crate::kernels;
use leptos::prelude::*;

/// The right end of a header: the other pages, and the search box.
#[component]
pub fn SiteLinks() -> impl IntoView {
    view! { <a href=kernels::PATH>"Kernels"</a> }
}
