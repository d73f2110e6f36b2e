//! Writing and listing notes, on a link's page and in the playground's Share.

use leptos::{ev, html::Textarea, prelude::*};
use lowerdeck_api::link::{Link, Note};
use lowerdeck_listing::Lines;
use lowerdeck_model::units;
use std::sync::Arc;

/// `count` is how many lines there are to choose from.
#[component]
pub fn LinesField(
    lines: Signal<Option<Lines>>,
    count: Signal<usize>,
    on_change: impl Fn(Option<Lines>) + 'static,
) -> impl IntoView {
    let is_wrong = RwSignal::new(false);
    let value = Memo::new(move |_| lines.get().map(|it| it.to_string()).unwrap_or_default());
    Effect::watch(move || value.track(), move |_, _, _| is_wrong.set(false), false);
    let change = move |event| {
        let text = event_target_value(&event);
        let typed = text.parse::<Lines>().ok().and_then(|it| it.within(count.get_untracked()));
        is_wrong.set(typed.is_none() && !text.trim().is_empty());
        if !is_wrong.get_untracked() {
            on_change(typed);
        }
    };
    let fault = move || format!("Give a line or a range, from 1 to {}.", count.get());
    view! {
        <label class="picker lines-field">
            <span>"Lines"</span>
            <input
                type="text"
                placeholder="as 4-9"
                aria-invalid=move || is_wrong.get().to_string()
                prop:value=move || value.get()
                on:change=change
            />
        </label>
        {move || is_wrong.get().then(|| view! { <p class="fault" role="alert">{fault}</p> })}
    }
}

/// A note goes under the last of the lines. Its text is the caller's to clear, once it is stored.
#[component]
pub fn NoteForm(
    lines: Signal<Option<Lines>>,
    text: RwSignal<String>,
    on_pin: impl Fn(usize, String) + Copy + 'static,
) -> impl IntoView {
    let line = Memo::new(move |_| {
        let line = lines.get().ok_or("Choose the lines that it is about.")?.last;
        match text.read().trim().chars().count() {
            0 => Err(String::new()),
            1..=Note::MAX_CHARACTERS => Ok(line),
            _ => Err(format!("At most {}.", units::count(Note::MAX_CHARACTERS, "character"))),
        }
    });
    let pin = move || {
        if let Ok(line) = line.get_untracked() {
            on_pin(line, text.read_untracked().trim().to_owned());
        }
    };
    let key = move |event: ev::KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) {
            // In the playground the same keys would also run the program.
            event.stop_propagation();
            pin();
        }
    };
    let is_unfit = move || line.read().is_err();
    let field = NodeRef::<Textarea>::new();
    field.on_load(|field| request_animation_frame(move || _ = field.focus()));
    view! {
        <div class="note-form">
            <textarea
                node_ref=field
                aria-label="Note"
                placeholder="A note, in plain text"
                rows="3"
                prop:value=move || text.get()
                on:input=move |event| text.set(event_target_value(&event))
                on:keydown=key
            />
            <button title="Ctrl+Enter" disabled=is_unfit on:click=move |_| pin()>
                {move || lines.get().map_or("Pin".into(), |it| format!("Pin to line {}", it.last))}
            </button>
            <span class="hint">{move || line.get().err()}</span>
        </div>
    }
}

/// Each callback takes a note's index.
#[component]
pub fn NoteList(
    link: Arc<Link>,
    on_open: impl Fn(usize) + Copy + 'static,
    on_remove: impl Fn(usize) + Copy + 'static,
) -> impl IntoView {
    let mut notes: Vec<_> = link.notes.iter().enumerate().collect();
    notes.sort_by_key(|(_, note)| (note.step, note.line));
    let rows = notes.into_iter().map(|(index, note)| {
        let name = link.trace.steps.get(note.step).map_or("", |step| &step.name);
        let place = format!("{name}, line {}", note.line);
        let label = format!("Remove the note on {place}");
        view! {
            <li>
                <button class="link" on:click=move |_| on_open(index)>{place}</button>
                <button class="quiet" aria-label=label on:click=move |_| on_remove(index)>
                    "×"
                </button>
                <p>{note.text.clone()}</p>
            </li>
        }
    });
    view! { <ul class="notes" aria-label="Notes">{rows.collect_view()}</ul> }
}
