//! Whether the index is still being built.

use crate::{client, latest::Latest};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use lowerdeck_api::browser::IndexStatus;
use std::cell::Cell;

/// An answer that comes sooner needs no word of explanation.
const PATIENCE_MS: u32 = 400;
pub const BUILDING: &str = "The index is being built, which takes up to half a minute.";

thread_local! {
    static WAS_READY: Cell<bool> = const { Cell::new(false) };
}

/// A lookup would wait, and hold one of the browser's few connections while it does.
pub async fn is_being_built() -> bool {
    if WAS_READY.get() {
        return false;
    }
    let Ok(status) = client::get::<IndexStatus>("index".into()).await else { return false };
    WAS_READY.set(status.ready);
    !status.ready && status.building
}

/// Stands in the place of an answer that has not come.
#[component]
pub fn Waiting() -> impl IntoView {
    let text = RwSignal::new(String::new());
    Latest::scoped().start(async move {
        TimeoutFuture::new(PATIENCE_MS).await;
        text.set(match is_being_built().await {
            true => format!("{BUILDING} This fills in by itself; the playground works meanwhile."),
            false => "Loading…".into(),
        });
    });
    view! { <p class="hint message" role="status">{text}</p> }
}
