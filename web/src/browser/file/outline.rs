//! A file's classes, records and sections, with the members of the one that is being read.

use super::pairing::without_choice;
use crate::{
    browser::{lists::Filter, navigation::Navigation},
    client,
    controls::unloaded,
    index::kinds,
    latest::Latest,
};
use leptos::{html::Div, prelude::*};
use lowerdeck_api::browser::{FileInfo, Kind, OutlineItem, escaped};
use std::collections::BTreeMap;

/// As in the style sheet. A header has thousands of rows, so only those in sight are drawn.
const ROW_PX: i32 = 22;
const ROWS_DRAWN: usize = 90;
const ROWS_ABOVE: usize = 10;

/// Where a person is in a file. The sidebar holds it for a moment after the file's pane has gone.
#[derive(Clone)]
pub struct Reading {
    pub line: ArcRwSignal<u32>,
    /// By first line, then depth. A large file's members come with its lines.
    items: ArcRwSignal<BTreeMap<(u32, u8), OutlineItem>>,
    sections: std::sync::Arc<[OutlineItem]>,
}

impl Reading {
    pub fn of(info: &FileInfo) -> Self {
        let sections = info.sections.iter().map(|section| OutlineItem {
            name: format!("#ifdef {}", section.name),
            kind: Kind::Macro,
            line: section.line,
            end: section.end,
            depth: 0,
        });
        let (line, items) = (ArcRwSignal::new(1), ArcRwSignal::default());
        let reading = Self { line, items, sections: sections.collect() };
        reading.learn([&info.outline, &reading.sections[..]].concat());
        reading
    }

    pub fn learn(&self, items: Vec<OutlineItem>) {
        self.items.maybe_update(|known| {
            let before = known.len();
            for item in items {
                known.entry((item.line, item.depth)).or_insert(item);
            }
            known.len() > before
        });
    }

    /// `#ifdef GET_OP_CLASSES › EmptyOp › getDynamicSizes`
    pub fn context(&self) -> String {
        let (line, items) = (self.line.get(), self.items.read());
        let around = items.range(..=(line, u8::MAX)).filter(|(_, item)| item.end >= line);
        around.map(|(_, item)| &*item.name).collect::<Vec<_>>().join(" › ")
    }

    /// The first and last line of the outermost class or record around the line.
    fn open_item(&self) -> Option<(u32, u32)> {
        let (line, items) = (self.line.get(), self.items.read());
        let mut before = items.range(..=(line, u8::MAX)).rev().map(|(_, item)| item);
        let item = before.find(|item| item.depth == 0 && !self.sections.contains(item))?;
        Some((item.line, item.end))
    }
}

#[component]
pub fn Outline(navigation: Navigation, reading: Reading) -> impl IntoView {
    let reading = StoredValue::new(reading);
    let filter = navigation.parameter("outline");
    let open = Memo::new(move |_| reading.read_value().open_item());
    // The page has the members only of those lines that were read.
    let (found, request) = (RwSignal::new(Ok(Vec::new())), Latest::scoped());
    let path = Memo::new(move |_| navigation.address.read().name.clone());
    Effect::new(move || {
        if filter.read().trim().is_empty() {
            request.cancel();
            return found.set(Ok(Vec::new()));
        }
        let route = format!("outline/{}?q={}", escaped(&path.read()), escaped(&filter.read()));
        request
            .start(async move { found.set(client::get(route).await.map_err(|it| it.to_string())) });
    });
    let rows = Memo::new(move |_| {
        if !filter.read().trim().is_empty() {
            return found.get().unwrap_or_default();
        }
        let (first, last) = open.get().unwrap_or_default();
        let is_shown = |item: &&OutlineItem| item.depth == 0 || (first..=last).contains(&item.line);
        let items = reading.read_value().items.read();
        items.values().filter(is_shown).cloned().collect::<Vec<_>>()
    });
    let current = Memo::new(move |_| {
        let line = reading.read_value().line.get();
        rows.read().partition_point(|item| item.line <= line).checked_sub(1)
    });
    let current_line = Memo::new(move |_| Some(rows.read().get(current.get()?)?.line));

    let (list, top) = (NodeRef::<Div>::new(), RwSignal::new(0_usize));
    Effect::new(move || {
        let (Some(list), Some(index)) = (list.get(), current.get()) else { return };
        let (y, height) = (index as i32 * ROW_PX, list.client_height());
        if !(list.scroll_top()..list.scroll_top() + height - ROW_PX).contains(&y) {
            list.set_scroll_top(y - height / 3);
        }
    });
    let first = Memo::new(move |_| top.get().min(rows.read().len()).saturating_sub(ROWS_ABOVE));
    let drawn =
        move || rows.read().iter().skip(first.get()).take(ROWS_DRAWN).cloned().collect::<Vec<_>>();
    let row = move |OutlineItem { name, kind, line, depth, .. }| {
        let href =
            move || without_choice(navigation.address.get()).at(format!("L{line}")).to_string();
        view! {
            <a
                href=href
                title=name.clone()
                data-kind=kinds::singular(kind)
                class:member={depth > 0}
                aria-current=move || (current_line.get() == Some(line)).then_some("location")
            >
                {name.clone()}
            </a>
        }
    };
    let pixels = |rows: usize| format!("{}px", rows as i32 * ROW_PX);
    let on_scroll = move |event| {
        top.set((event_target::<web_sys::Element>(&event).scroll_top().max(0) / ROW_PX) as usize);
    };
    view! {
        <nav class="outline" aria-label="Outline">
            <Filter navigation key="outline" label="Filter the outline" />
            {move || found.get().err().map(unloaded)}
            <div node_ref=list on:scroll=on_scroll>
                <div
                    style:height=move || pixels(rows.read().len())
                    style:padding-top=move || pixels(first.get())
                >
                    <For each=drawn key=|item| (item.line, item.name.clone()) children=row />
                </div>
            </div>
        </nav>
    }
}
