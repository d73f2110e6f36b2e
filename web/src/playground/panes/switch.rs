//! The buttons that turn something on and off.

use crate::playground::model::{Playground, State, Visit};
use leptos::prelude::*;

#[derive(Clone, Copy)]
pub struct Switch {
    name: &'static str,
    title: &'static str,
    visit: Visit,
    is_on: fn(&State) -> bool,
    flip: fn(&mut State),
}

impl Switch {
    pub const DIFF: Self = Self {
        name: "Diff",
        title: "Show what this pass changed (D)",
        visit: Visit::New,
        is_on: |state| state.diff,
        flip: |state| state.diff ^= true,
    };
    pub const SIDE_BY_SIDE: Self = Self {
        name: "Side by side",
        title: "The old text beside the new (S)",
        visit: Visit::New,
        is_on: |state| state.side_by_side,
        flip: State::toggle_side_by_side,
    };
    pub const GENERIC: Self = Self {
        name: "Generic",
        title: "Print ops in MLIR's generic form (G)",
        visit: Visit::New,
        is_on: |state| state.options.print.generic,
        flip: |state| state.options.print.generic ^= true,
    };
    pub const WRAP: Self = Self {
        name: "Wrap",
        title: "Wrap long lines (W)",
        visit: Visit::Same,
        is_on: |state| state.wrap,
        flip: |state| state.wrap ^= true,
    };
    pub const EDIT_PASSES: Self = Self {
        name: "Edit",
        title: "Search, add, set up and move passes",
        visit: Visit::New,
        is_on: |state| state.edit_passes,
        flip: |state| state.edit_passes ^= true,
    };

    pub fn press(self, page: Playground) {
        page.change(self.visit, self.flip);
    }

    pub fn button(self, page: Playground) -> impl IntoView {
        view! {
            <button
                title=self.title
                aria-pressed=move || (self.is_on)(&page.state.read()).to_string()
                on:click=move |_| self.press(page)
            >
                {self.name}
            </button>
        }
    }
}
