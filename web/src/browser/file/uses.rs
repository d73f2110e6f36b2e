//! The uses of a name. The list stays open while a person goes through them.

use super::pairing::without_choice;
use crate::{browser::navigation::Navigation, client, index::fetch, site::Address};
use leptos::prelude::*;
use lowerdeck_api::browser::{FileUses, Use, Uses, escaped};
use lowerdeck_model::units;

const KEY: &str = "uses";

/// The address with the uses of the name at a place.
pub fn of(address: Address, file: &str, line: u32, column: u32) -> Address {
    address.with(KEY, &format!("{file}:{line}:{column}"))
}

#[component]
pub fn UsesPanel(navigation: Navigation) -> impl IntoView {
    let place = navigation.parameter(KEY);
    move || {
        let place = place.get();
        let [column, line, file] = place.rsplitn(3, ':').collect::<Vec<_>>()[..] else {
            return None;
        };
        let route =
            format!("uses/{}?line={}&column={}", escaped(file), escaped(line), escaped(column));
        let answer = fetch::start(client::get::<Uses>(route.clone()));
        let title = move || {
            let uses = answer.get()?.ok()?;
            let (total, files) = (uses.total as usize, uses.files.len());
            let extent =
                format!("{} in {}", units::count(total, "use"), units::count(files, "file"));
            Some(view! { <code>{uses.name.clone()}</code> <span class="hint">{extent}</span> })
        };
        let list = fetch::show(answer, move |uses| {
            let file = |file: &FileUses| in_file(navigation, file.clone(), &route);
            uses.files.iter().map(file).collect_view().into_any()
        });
        let close = move |_| navigation.push(|address| address.with(KEY, ""));
        Some(view! {
            <section class="uses" aria-label="Uses">
                <div class="file-bar">
                    {title}
                    <button class="quiet extent" on:click=close>"Close"</button>
                </div>
                <div>{list}</div>
            </section>
        })
    }
}

fn in_file(navigation: Navigation, first: FileUses, route: &str) -> AnyView {
    let route = format!("{route}&in={}", escaped(&first.file));
    let (path, count) = (StoredValue::new(first.file), first.count as usize);
    let (shown, rest) = (RwSignal::new(first.uses), crate::latest::Latest::scoped());
    let is_complete = RwSignal::new(shown.read().len() >= count);
    let show_all = move |_| {
        let route = route.clone();
        rest.start(async move {
            let Ok(all) = client::get::<Uses>(route).await else { return };
            let own = all.files.into_iter().find(|file| file.file == *path.read_value());
            shown.set(own.unwrap_or_default().uses);
            is_complete.set(true);
        });
    };
    let row = move |Use { line, text, within }| {
        let href = move || {
            let (here, path) = (navigation.address.get(), path.read_value());
            let there = match here.name == *path {
                true => without_choice(here),
                false => Address::new("browse", &path).with(KEY, here.get(KEY)),
            };
            there.at(format!("L{line}")).to_string()
        };
        view! {
            <a href=href>
                <span class="number">{line}</span> <code>{text}</code> <small>{within}</small>
            </a>
        }
    };
    view! {
        <h3>
            <code>{path.get_value()}</code>
            <button class="quiet" hidden=is_complete on:click=show_all>"Show all " {count}</button>
        </h3>
        {move || shown.get().into_iter().map(row).collect_view()}
    }
    .into_any()
}
