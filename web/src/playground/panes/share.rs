//! Freezes what is on screen as a link.

use crate::playground::model::Playground;
use leptos::prelude::*;

#[component]
pub fn Share(page: Playground) -> impl IntoView {
    let _ = page;
}
