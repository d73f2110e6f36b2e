//! One record, a name that is none, or the list of a kind.

use super::{Article, loading::load, pass, sections};
use crate::{
    browser::{
        index_summary::IndexSummary,
        lists::{self, Filter},
        navigation::Navigation,
    },
    client,
    controls::unloaded,
    index::{fetch, kinds, status::Waiting},
    site::{self, Address},
};
use leptos::prelude::*;
use lowerdeck_api::browser::{Kind, Link, RecordList, SearchResults, escaped};
use lowerdeck_model::units;

pub fn page(navigation: Navigation) -> AnyView {
    let kind = kinds::of_section(&navigation.address.read().section);
    let name = Memo::new(move |_| navigation.address.read().name.clone());
    let body = move || {
        let name = name.get();
        let navigation = navigation.while_same(|address| address.name.clone());
        untrack(
            || if name.is_empty() { list(navigation, kind) } else { one(navigation, kind, name) },
        )
    };
    view! { <main class="browser">{body}</main> }.into_any()
}

fn one(navigation: Navigation, kind: Kind, name: String) -> AnyView {
    site::set_title(&name);
    let record = fetch::start(load(kind, name.clone()));
    let body = move || match record.get() {
        None => view! { <Waiting /> }.into_any(),
        Some(Ok(record)) => untrack(|| sections::all(navigation, &record)),
        Some(Err(cause)) => untrack(|| missing(navigation, &name, cause)),
    };
    body.into_any()
}

fn missing(navigation: Navigation, name: &str, cause: String) -> AnyView {
    let route = format!("search?q={}&limit=8", escaped(name));
    let similar = fetch::start(client::get::<SearchResults>(route));
    let filter = navigation.parameter("filter");
    let similar = move || {
        let links: Vec<_> = (similar.get()?.ok()?.results.iter().cloned())
            .map(|it| Link { name: it.name, kind: it.kind, page: it.page, summary: it.summary })
            .collect();
        (!links.is_empty()).then(|| view! { <h3>"Similar names"</h3> {lists::rows(links, filter)} })
    };
    let name = name.to_owned();
    view! {
        <Article navigation>
            <div>
                <h2><code>{name}</code></h2>
                <div class="lead">{unloaded(cause)}</div>
                <section>{similar}</section>
            </div>
        </Article>
    }
    .into_any()
}

fn list(navigation: Navigation, kind: Kind) -> AnyView {
    site::set_title(kinds::plural(kind));
    let links = fetch::start(async move {
        match kind {
            Kind::Pass => pass::list().await,
            _ => {
                let route = Address::new(kind.folder().unwrap_or_default(), "").to_string();
                Ok(client::get::<RecordList>(route).await?.entries)
            }
        }
    });
    fetch::show(links, move |links| {
        let count = units::count(links.len(), "name");
        view! {
            <Article navigation>
                <div>
                    <div class="title">
                        <h2>{kinds::plural(kind)}</h2>
                        <span class="hint">{count}</span>
                        <Filter navigation key="filter" label="Filter" />
                    </div>
                    <section>{lists::rows(links.to_vec(), navigation.parameter("filter"))}</section>
                    {(kind == Kind::Dialect).then(|| view! { <section><IndexSummary /></section> })}
                </div>
            </Article>
        }
        .into_any()
    })
}
