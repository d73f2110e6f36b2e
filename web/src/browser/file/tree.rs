//! The tree of folders. A folder's entries are fetched when it first opens.

use super::opening::route_of;
use crate::{
    browser::lists::file_name, client, controls::bring_into_view, index::fetch, site::Address,
};
use leptos::{html, prelude::*};
use lowerdeck_api::browser::{Browsed, FolderEntry};

/// `path` is the file or folder in view; the folders above it are open.
#[component]
pub fn Tree(path: Memo<String>) -> impl IntoView {
    view! { <nav class="tree" aria-label="Folders">{entries(String::new(), path)}</nav> }
}

fn entries(folder: String, current: Memo<String>) -> AnyView {
    let answer = fetch::start(client::get::<Browsed>(route_of(&folder)));
    let list = move || {
        let Browsed::Folder(folder) = &*answer.get()?.ok()? else { return None };
        let item = |FolderEntry { name, is_folder, .. }: &FolderEntry| {
            let path = child(&folder.path, name);
            untrack(|| if *is_folder { branch(path, current) } else { leaf(path, current) })
        };
        Some(view! { <ul>{folder.entries.iter().map(item).collect_view()}</ul> })
    };
    list.into_any()
}

pub fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}

fn branch(path: String, current: Memo<String>) -> AnyView {
    let (open, inside) = (RwSignal::new(false), format!("{path}/"));
    Effect::new(move || {
        if format!("{}/", current.read()).starts_with(&inside) {
            open.set(true);
        }
    });
    let was_opened = Memo::new(move |was: Option<&bool>| was == Some(&true) || open.get());
    let name = file_name(&path).to_owned();
    let toggle = move |_| open.update(|open| *open ^= true);
    view! {
        <li>
            <button aria-expanded=move || open.get().to_string() on:click=toggle>{name}</button>
            <div hidden=move || !open.get()>
                {move || was_opened.get().then(|| entries(path.clone(), current))}
            </div>
        </li>
    }
    .into_any()
}

fn leaf(path: String, current: Memo<String>) -> AnyView {
    let (name, href) = (file_name(&path).to_owned(), Address::new("browse", &path).to_string());
    let is_current = Memo::new(move |_| *current.read() == path);
    let link = NodeRef::<html::A>::new();
    Effect::new(move || {
        link.get().filter(|_| is_current.get()).inspect(|link| bring_into_view(link, ".tree"));
    });
    let marked = move || is_current.get().then_some("page");
    view! {
        <li>
            <a node_ref=link href=href title=name.clone() aria-current=marked>{name.clone()}</a>
        </li>
    }
    .into_any()
}
