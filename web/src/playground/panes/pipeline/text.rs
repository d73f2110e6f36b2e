//! A pipeline as text, with the names of passes completed.

use crate::playground::work::Playground;
use leptos::{ev, html::Textarea, prelude::*};
use lowerdeck_api::PassInfo;
use lowerdeck_model::playground::{
    Action,
    passes::{self, PLANNERS},
};
use std::ops::Range;

const MAX_OFFERED: usize = 8;

/// The name that the caret is in, without the dashes of a flag. An option is no name.
fn name_at(text: &str, caret: usize) -> Option<Range<usize>> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    let before = text[..caret].trim_end_matches(is_name);
    let typed = text[before.len()..caret].trim_start_matches('-');
    let is_option = before.matches('{').count() > before.matches('}').count()
        || before.ends_with(['=', '.', '"', '%']);
    let end = text.len() - text[caret..].trim_start_matches(is_name).len();
    (typed.len() > 1 && !is_option).then(|| caret - typed.len()..end)
}

#[component]
pub fn PipelineText(page: Playground) -> impl IntoView {
    let pipeline = Memo::new(move |_| page.state.read().program.options.pipeline.clone());
    let area = NodeRef::<Textarea>::new();
    // The name that is being typed, with its place in UTF-16 units.
    let typing = RwSignal::new(None::<(String, [u32; 2])>);
    let active = RwSignal::new(0);
    let offered =
        Memo::new(move |_| {
            let Some((name, _)) = typing.get() else { return Vec::new() };
            let planners = PLANNERS.iter().filter(|it| it.0.starts_with(&name)).map(|it| {
                PassInfo { name: it.0.into(), summary: it.1.into(), ..PassInfo::default() }
            });
            let passes = passes::search(&page.viewer.registry.passes(), &name);
            let mut found: Vec<_> = planners.chain(passes).collect();
            found.retain(|pass| pass.name.contains(&name));
            let is_whole = found.first().is_some_and(|first| first.name == name);
            found.truncate(if is_whole { 0 } else { MAX_OFFERED });
            found
        });
    let keep = move |text| page.act(Action::TypePipeline(Some(text)));
    let edit = move |_| {
        let Some(area) = area.get() else { return };
        let (text, caret) = (area.value(), area.selection_end().ok().flatten().unwrap_or(0));
        let before: Vec<_> = text.encode_utf16().take(caret as usize).collect();
        let byte = text.floor_char_boundary(String::from_utf16_lossy(&before).len());
        let units = |at: usize| text[..at].encode_utf16().count() as u32;
        typing.set(
            name_at(&text, byte)
                .map(|at| (text[at.start..byte].into(), [at.start, at.end].map(units))),
        );
        active.set(0);
        keep(text);
    };
    let accept = move |index: usize| {
        let name = offered.read().get(index).map(|pass| pass.name.clone());
        let (Some(area), Some(name), Some((_, [from, to]))) = (area.get(), name, typing.get())
        else {
            return;
        };
        _ = area.set_range_text_with_start_and_end_and_mode(&name, from, to, "end");
        typing.set(None);
        keep(area.value());
    };
    let press = move |event: ev::KeyboardEvent| {
        match (&*event.key(), offered.get().len()) {
            (_, 0) => return,
            ("ArrowDown", count) => active.set((active.get() + 1) % count),
            ("ArrowUp", count) => active.set((active.get() + count - 1) % count),
            ("Enter" | "Tab", _) if !event.ctrl_key() && !event.meta_key() => accept(active.get()),
            ("Escape", _) => typing.set(None),
            ("ArrowLeft" | "ArrowRight" | "Home" | "End", _) => return typing.set(None),
            _ => return,
        }
        event.prevent_default();
    };
    let option = move |(index, pass): (usize, PassInfo)| {
        let take = move |event: ev::MouseEvent| {
            // The text keeps the focus.
            event.prevent_default();
            accept(index);
        };
        view! {
            <li
                id=format!("completion-{index}")
                role="option"
                aria-selected=move || (active.get() == index).to_string()
                on:mousedown=take
            >
                <code>{pass.name}</code> <span class="remark">{pass.summary}</span>
            </li>
        }
    };
    let is_offering = move || !offered.read().is_empty();
    let active_id = move || is_offering().then(|| format!("completion-{}", active.get()));
    view! {
        <Show when=move || pipeline.read().is_some()>
            <textarea
                node_ref=area
                class="pipeline"
                aria-label="Passes to run"
                aria-autocomplete="list"
                aria-controls="completions"
                aria-activedescendant=active_id
                placeholder="--cse --canonicalize, builtin.module(cse,auto), or a mlir-opt command"
                spellcheck="false"
                autocapitalize="off"
                rows="4"
                prop:value=move || pipeline.get().unwrap_or_default()
                on:input=edit
                on:keydown=press
                on:blur=move |_| typing.set(None)
                on:click=move |_| typing.set(None)
            />
            <div class="completions" hidden=move || !is_offering()>
                <ul id="completions" role="listbox" aria-label="Completions">
                    {move || offered.get().into_iter().enumerate().map(option).collect_view()}
                </ul>
            </div>
        </Show>
    }
}
