//! A shared link's page.

use leptos::prelude::*;

pub const PATH: &str = "s";

#[component]
pub fn LinkPage() -> impl IntoView {}
