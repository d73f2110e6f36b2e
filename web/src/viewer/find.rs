//! The field for a text to find in all steps, and where that text comes and goes.

use super::{Viewer, inquiry::Answer, trail_bar::step_button};
use leptos::{ev, prelude::*};
use lowerdeck_model::trace::{Look, Toggle, trail::Turn};
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

const FIELD: &str = "find-in-steps";

pub fn focus() {
    if let Some(field) = document().get_element_by_id(FIELD) {
        let field: HtmlInputElement = field.unchecked_into();
        _ = field.focus();
        field.select();
    }
}

#[component]
pub fn Find(viewer: Viewer) -> impl IntoView {
    let sought = Memo::new(move |_| viewer.viewing.read().follow.clone());
    Effect::new(move || {
        _ = (sought.get(), viewer.listing.get());
        viewer.matched.set(0);
    });
    let seek = move |event| viewer.look(Look::Find(event_target_value(&event)));
    let next = move |event: ev::KeyboardEvent| {
        let has = |index: &usize| {
            viewer
                .trails
                .of_text
                .get()
                .is_some_and(|it| it.get(*index).is_some_and(|it| it.count > 0))
        };
        let first = viewer.trails.of_text.get().and_then(|trail| (0..trail.len()).find(has));
        match (&*event.key(), first.filter(|_| viewer.selected.get().filter(has).is_none())) {
            ("Enter", Some(first)) => viewer.select(first),
            ("Enter", None) => *viewer.matched.write() += 1,
            ("Escape", _) => drop(event_target::<HtmlInputElement>(&event).blur()),
            _ => {}
        }
    };
    let course = move || {
        if let Answer::Failed(cause) = &*viewer.trails.occurrences.read() {
            return Some(view! { <span class="fault">{cause.clone()}</span> }.into_any());
        }
        let trail = viewer.trails.of_text.get()?;
        let Some(first) = trail.iter().position(|it| it.count > 0) else {
            return Some("in no step".into_any());
        };
        let gone = trail.iter().rposition(|it| it.turn == Some(Turn::Goes));
        let gone = gone.filter(|&gone| trail[gone..].iter().all(|it| it.count == 0));
        let end = match gone {
            Some(gone) => view! { ", gone at " {step_button(viewer, gone, None)} }.into_any(),
            None => " to the end".into_any(),
        };
        let returns = trail.iter().filter(|it| it.turn == Some(Turn::Appears)).count() > 1;
        let gaps = returns.then_some(", with gaps");
        Some(view! { "from " {step_button(viewer, first, None)} {end} {gaps} }.into_any())
    };
    view! {
        <input
            id=FIELD
            type="text"
            aria-label="Find in all steps"
            title="Every step opens at its first line with this text (F). Enter goes to the next"
            placeholder="find in all steps"
            spellcheck="false"
            prop:value=move || sought.get()
            on:input=seek
            on:keydown=next
        />
        <label class="switch" hidden=move || sought.read().is_empty()>
            <input
                type="checkbox"
                aria-label="Whole word"
                prop:checked=viewer.is_on(Toggle::WholeWord)
                on:change=move |_| viewer.look(Look::Flip(Toggle::WholeWord))
            />
            "word"
        </label>
        <span class="course" role="group" aria-label="Where it is found">{course}</span>
    }
}
