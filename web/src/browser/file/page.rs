//! Lays out the tree, the file or the folder, and the second file.

use super::{
    breadcrumbs::breadcrumbs,
    folder,
    opening::{File, Opened, open},
    outline::{Outline, Reading},
    pairing,
    pane::{Pane, Side},
    tree::Tree,
    uses::UsesPanel,
};
use crate::{
    browser::{lists::file_name, navigation::Navigation},
    controls::{Axis, Splitter},
    index::fetch,
    site,
};
use leptos::prelude::*;
use std::sync::Arc;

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
