//! A few words for the reader.

use leptos::prelude::*;

pub fn hint(text: impl Into<String>) -> AnyView {
    view! { <p class="hint">{with_code(&text.into())}</p> }.into_any()
}

pub fn fault(text: impl Into<String>) -> AnyView {
    view! { <p class="fault" role="alert">{with_code(&text.into())}</p> }.into_any()
}

/// What stands in the place of something that did not load.
pub fn unloaded(cause: impl Into<String>) -> AnyView {
    view! { <div class="unloaded">{fault(cause)} {retry()}</div> }.into_any()
}

/// The address and the drafts hold all that a person has chosen, so to load again loses nothing.
pub fn retry() -> AnyView {
    view! { <button on:click=|_| _ = window().location().reload()>"Try again"</button> }.into_any()
}

/// A summary or a message, whose words between backticks are code.
pub fn with_code(text: &str) -> AnyView {
    // Most have none, and a list has thousands.
    if !text.contains('`') || text.matches('`').count() % 2 == 1 {
        return text.to_owned().into_any();
    }
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece.to_owned().into_any(),
        _ => view! { <code>{piece.to_owned()}</code> }.into_any(),
    };
    text.split('`').enumerate().map(piece).collect_view().into_any()
}

/// The server's messages have no capital and no full stop.
pub fn sentence(message: &str) -> String {
    let mut letters = message.trim_end_matches('.').chars();
    let capital = letters.next().into_iter().flat_map(char::to_uppercase);
    let stop = (!message.ends_with('?')).then_some('.');
    capital.chain(letters).chain(stop).collect()
}
