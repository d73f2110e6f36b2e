//! The page of a folder or a file, with the tree on its left and perhaps a second file beside it.

mod anchor;
mod folder;
mod outline;
mod pairing;
mod pane;
mod tree;
mod uses;

use super::{fetch, lists::file_name, navigation::Navigation};
use crate::{
    client::{Call, Error},
    controls::{Axis, Splitter},
    site::{self, Address},
};
use futures::future::join;
use leptos::prelude::*;
use lowerdeck_api::browser::{Browsed, FileInfo, Folder, escaped};
use outline::{Outline, Reading};
use pane::{Pane, Side};
use std::sync::Arc;
use tree::Tree;
use uses::UsesPanel;

struct File {
    info: FileInfo,
    text: String,
}

enum Opened {
    Folder(Folder),
    File(Arc<File>),
}

async fn open(path: String) -> Result<Opened, Error> {
    let route = route_of(&path);
    // Both at once: a large file's text takes as long to come as its outline does.
    let text = async { Call::get(&format!("{route}?raw=true")).await?.text().await };
    let (browsed, text) = match file_name(&path).contains('.') {
        true => join(fetch::get(route.clone()), text).await,
        false => match fetch::get(route.clone()).await? {
            Browsed::Folder(folder) => return Ok(Opened::Folder(folder)),
            file => (Ok(file), text.await),
        },
    };
    Ok(match browsed? {
        Browsed::Folder(folder) => Opened::Folder(folder),
        Browsed::File(info) => Opened::File(Arc::new(File { info, text: text? })),
    })
}

fn route_of(path: &str) -> String {
    Address::new("files", path).to_string()
}

pub fn page(navigation: Navigation) -> AnyView {
    let path = Memo::new(move |_| navigation.address.read().name.clone());
    let reading = RwSignal::new(None);
    let body = move || {
        let path = path.get();
        let navigation = navigation.while_same(|address| address.name.clone());
        site::set_title(if path.is_empty() { "Files" } else { file_name(&path) });
        let opened = fetch::start(open(path.clone()));
        let crumbs = move || {
            let is_file = matches!(opened.get()?.as_deref(), Ok(Opened::File(_)));
            (!is_file).then(|| view! { <div class="file-bar">{breadcrumbs(&path)}</div> })
        };
        let body = fetch::show(opened, move |opened| match &*opened {
            Opened::Folder(folder) => folder::entries(navigation, folder),
            Opened::File(file) => panes(navigation, file.clone(), reading),
        });
        (crumbs, body)
    };
    let is_paired = move || !navigation.address.read().get("beside").is_empty();
    view! {
        <main class="browser files" class:paired=is_paired>
            <div class="file-area">{body} <UsesPanel navigation /></div>
            <aside class="sidebar">
                <Tree path />
                {move || reading.get().map(|reading| view! { <Outline navigation reading /> })}
            </aside>
        </main>
    }
    .into_any()
}

fn panes(navigation: Navigation, file: Arc<File>, outlined: RwSignal<Option<Reading>>) -> AnyView {
    let reading = Reading::of(&file.info);
    outlined.set(Some(reading.clone()));
    on_cleanup(move || _ = outlined.try_set(None));
    let beside = navigation.parameter("beside");
    let lighting = pairing::follow(navigation);
    let width = RwSignal::new(50.0);
    let main = file.clone();
    let second = move || {
        let path = Some(beside.get()).filter(|path| !path.is_empty())?;
        let counterparts = main.info.counterparts.clone();
        let pane = fetch::show(fetch::start(open(path)), move |opened| match &*opened {
            Opened::Folder(folder) => fetch::fault(format!("`{}` is a folder.", folder.path)),
            Opened::File(file) => {
                let (file, reading) = (file.clone(), Reading::of(&file.info));
                let side = Side::Beside(counterparts.clone());
                view! { <Pane navigation file side reading lighting /> }.into_any()
            }
        });
        Some(view! {
            <Splitter label="Width of the first file" axis=Axis::X percent=width />
            <div class="file-pane">{pane}</div>
        })
    };
    let basis = move || (!beside.read().is_empty()).then(|| format!("0 0 {}%", width.get()));
    view! {
        <div class="file-panes">
            <div class="file-pane" style:flex=basis>
                <Pane navigation file side=Side::Main reading lighting />
            </div>
            {second}
        </div>
    }
    .into_any()
}

fn breadcrumbs(path: &str) -> AnyView {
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
