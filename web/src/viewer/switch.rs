//! The buttons that turn something on and off.

use super::Viewer;
use leptos::prelude::*;
use lowerdeck_model::trace::{Look, Toggle};

/// Its name, its title, and what it flips.
pub struct Switch(&'static str, &'static str, Toggle);

impl Switch {
    pub const DIFF: Self = Self("Diff", "Show what this pass changed (D)", Toggle::Diff);
    pub const SIDE_BY_SIDE: Self =
        Self("Side by side", "The old text beside the new (S)", Toggle::SideBySide);
    pub const WRAP: Self = Self("Wrap", "Wrap long lines (W)", Toggle::Wrap);

    pub fn button(self, viewer: Viewer) -> AnyView {
        let Self(name, title, toggle) = self;
        switch(name, title, viewer.is_on(toggle), Box::new(move || viewer.look(Look::Flip(toggle))))
    }
}

pub fn switch(
    name: &'static str,
    title: &'static str,
    is_on: Signal<bool>,
    flip: Box<dyn Fn()>,
) -> AnyView {
    let is_pressed = move || is_on.get().to_string();
    view! { <button title=title aria-pressed=is_pressed on:click=move |_| flip()>{name}</button> }
        .into_any()
}
