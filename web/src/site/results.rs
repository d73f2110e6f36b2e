//! What a search found, grouped by kind.

use crate::{controls::with_code, index::kinds};
use leptos::prelude::*;
use lowerdeck_api::browser::{Kind, SearchResult};

/// Of one kind, when there are others to see.
const MAX_IN_GROUP: usize = 8;

/// The kinds in the order of their best results, so that the best of all stays first.
pub fn grouped(results: Vec<SearchResult>) -> Vec<SearchResult> {
    let mut groups: Vec<Vec<SearchResult>> = Vec::new();
    for result in results {
        match groups.iter_mut().find(|group| group[0].kind == result.kind) {
            Some(group) => group.push(result),
            None => groups.push(vec![result]),
        }
    }
    let limit = if groups.len() > 1 { MAX_IN_GROUP } else { usize::MAX };
    groups.into_iter().flat_map(|group| group.into_iter().take(limit)).collect()
}

pub fn id(index: usize) -> String {
    format!("search-result-{index}")
}

#[component]
pub fn Results(found: Vec<SearchResult>, selected: RwSignal<usize>) -> impl IntoView {
    let mut indices = 0..;
    let groups = found.chunk_by(|a, b| a.kind == b.kind).map(|group| {
        let title = kinds::plural(group[0].kind);
        let options = group.iter().zip(&mut indices).map(|(it, index)| option(it, index, selected));
        view! {
            <div role="group" aria-label=title>
                <p class="kind" aria-hidden="true">{title}</p>
                {options.collect_view()}
            </div>
        }
    });
    let groups = groups.collect_view();
    view! { <div id="search-results" role="listbox" aria-label="Results">{groups}</div> }
}

fn option(result: &SearchResult, index: usize, selected: RwSignal<usize>) -> AnyView {
    let file = result.file.rsplit('/').next().unwrap_or_default();
    let origin = result.matched.as_deref().unwrap_or(file);
    view! {
        <a
            id=id(index)
            role="option"
            tabindex="-1"
            href=result.page.clone()
            aria-selected=move || (selected.get() == index).to_string()
        >
            <code>{result.name.clone()}</code>
            <span class="summary">{with_code(&result.summary)}</span>
            {(result.kind != Kind::File).then(|| view! { <small>{origin.to_owned()}</small> })}
        </a>
    }
    .into_any()
}
