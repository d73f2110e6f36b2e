//! What a link puts round the viewer's step: a phone's picker, the other link, lines and notes.

use super::{
    notes::{LinesField, NoteForm},
    reader::Reader,
    store,
};
use crate::{
    controls::{Choice, Picker, Review, unloaded},
    site::sections,
    viewer::{StepPane, Switch},
};
use leptos::prelude::*;
use lowerdeck_api::link::Note;
use lowerdeck_model::visit::Visit;

#[component]
pub fn Step(reader: Reader) -> impl IntoView {
    let viewer = reader.viewer;
    let notes = Signal::derive(move || {
        let (link, step) = (reader.link(), viewer.listing.get().map(|it| it.index));
        link.notes.iter().filter(|note| Some(note.step) == step).cloned().collect()
    });
    // The text of the step before stays until the next has come, and these are not its lines.
    let lines = Memo::new(move |_| viewer.selected_listing().and(reader.lines()));
    let review = Review::new(notes, lines.into(), Callback::new(move |lines| reader.choose(lines)));
    let plain = move || {
        let route = store::text_route(&reader.link(), viewer.selected.get()?);
        Some(format!("api/v1/{route}"))
    };
    let switches = view! { <a href=plain>"Plain text"</a> }.into_any();
    let comparison = Callback::new(move |()| view! { <Against reader /> }.into_any());
    let footer = view! { <Choosing reader /> }.into_any();
    view! {
        <StepPane viewer switches comparison review footer>
            <StepPicker reader />
        </StepPane>
    }
}

#[component]
fn StepPicker(reader: Reader) -> impl IntoView {
    let viewer = reader.viewer;
    let listed = Memo::new(move |_| {
        reader.compiled().listed(viewer.selected.get(), viewer.viewing.read().unchanged)
    });
    let choices = Signal::derive(move || {
        let link = reader.link();
        let label = |at: usize| format!("{at}. {}", link.trace.steps[at].name);
        listed.get().into_iter().map(|at| Choice::new(at.to_string(), label(at))).collect()
    });
    let pick = move |at: String| at.parse().into_iter().for_each(|at| viewer.select(at));
    let arrow = move |label, sign, offset: isize| {
        let is_at_end = move || {
            let listed = listed.read();
            (if offset < 0 { listed.first() } else { listed.last() })
                == viewer.selected.get().as_ref()
        };
        view! {
            <button aria-label=label disabled=is_at_end on:click=move |_| viewer.step_by(offset)>
                {sign}
            </button>
        }
    };
    let value = Signal::derive(move || viewer.selected.get().unwrap_or(0).to_string());
    view! {
        <div class="step-picker">
            {arrow("The step before", "‹", -1)}
            <Picker label="Step" bare=true choices value on_pick=pick />
            {arrow("The step after", "›", 1)}
        </div>
    }
}

#[component]
fn Against(reader: Reader) -> impl IntoView {
    let id = Memo::new(move |_| reader.place.read().other.clone());
    let pick = move |event| {
        let (text, path) = (event_target_value(&event), format!("/{}/", sections::LINKS));
        let id = text.rsplit(&path).next().and_then(|it| it.split(['?', '#']).next());
        reader.go(Visit::New, |place| place.other = id.unwrap_or_default().trim().into());
    };
    let start = move || {
        let listing = reader.viewer.listing.get()?;
        let base = listing.foreign_base()?;
        Some(format!("from its {}", base.compiled.trace.steps[base.index].name))
    };
    view! {
        <div class="bar-of-view">
            <label class="picker">
                <span>"Against"</span>
                <input
                    type="text"
                    placeholder="another link"
                    spellcheck="false"
                    prop:value=move || id.get()
                    on:change=pick
                />
            </label>
            <span class="remark">{start}</span>
            {Switch::SIDE_BY_SIDE.button(reader.viewer)}
        </div>
        {move || reader.other.link.get()?.err().map(unloaded)}
    }
}

#[component]
fn Choosing(reader: Reader) -> impl IntoView {
    let (lines, draft) = (Signal::derive(move || reader.lines()), reader.lasting.draft);
    let is_writing = RwSignal::new(!draft.read_untracked().is_empty());
    let pin = move |line, text| {
        let step = reader.viewer.selected.get_untracked().unwrap_or(0);
        reader.change_notes(|notes| notes.push(Note { step, line, text }));
    };
    view! {
        <footer class="choosing">
            <LinesField
                lines
                count=Signal::derive(move || reader.line_count())
                on_change=move |lines| reader.choose(lines)
            />
            <button
                aria-expanded=move || is_writing.get().to_string()
                on:click=move |_| is_writing.update(|is| *is ^= true)
            >
                "Add a note"
            </button>
            <Show when=move || is_writing.get()>
                <NoteForm lines text=draft on_pin=pin />
            </Show>
        </footer>
    }
}
