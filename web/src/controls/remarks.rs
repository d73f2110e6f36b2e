//! A few words for the reader.

use leptos::prelude::*;

pub fn hint(text: impl Into<String>) -> AnyView {
    view! { <p class="hint">{text.into()}</p> }.into_any()
}

pub fn fault(text: impl Into<String>) -> AnyView {
    view! { <p class="fault" role="alert">{text.into()}</p> }.into_any()
}

/// A summary, whose words between backticks are code.
pub fn with_code(text: &str) -> AnyView {
    // Most have none, and a list has thousands.
    if !text.contains('`') {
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
