//! A path, with a link to each folder on it.

use crate::browser::lists::file_name;
use leptos::prelude::*;
use lowerdeck_api::browser::escaped;

pub fn breadcrumbs(path: &str) -> AnyView {
    let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]).filter(|&at| at > 0);
    let crumb = |end: usize| {
        let href = format!("browse/{}", escaped(&path[..end]));
        let current = (end == path.len()).then_some("page");
        view! { <a href=href aria-current=current>{file_name(&path[..end]).to_owned()}</a> }
    };
    view! {
        <nav class="breadcrumbs" aria-label="Breadcrumbs">
            <a href="browse">"Files"</a>
            {ends.map(crumb).collect_view()}
        </nav>
    }
    .into_any()
}
