//! A folder's entries.

use super::tree::child;
use crate::{
    browser::{index_summary::IndexSummary, navigation::Navigation, record::Article},
    site::Address,
};
use leptos::prelude::*;
use lowerdeck_api::browser::{Folder, FolderEntry};
use lowerdeck_model::units;

pub fn entries(navigation: Navigation, folder: &Folder) -> AnyView {
    let row = |FolderEntry { name, is_folder, bytes }: &FolderEntry| {
        let href = Address::new("browse", &child(&folder.path, name)).to_string();
        let slash = if *is_folder { "/" } else { "" };
        let size = match bytes {
            ..1000 => format!("{bytes} B"),
            _ => units::prefixed(*bytes as f64) + "B",
        };
        view! { <li><a href=href>{format!("{name}{slash}")}</a> <span>{size}</span></li> }
    };
    let rows = folder.entries.iter().map(row).collect_view();
    let is_root = folder.path.is_empty();
    view! {
        <Article navigation>
            <div>
                <ul class="rows folder" aria-label="Entries">{rows}</ul>
                {is_root.then(|| view! { <section><IndexSummary /></section> })}
            </div>
        </Article>
    }
    .into_any()
}
