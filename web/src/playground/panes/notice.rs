//! A passing message at the foot of the page.

use crate::{controls::with_code, latest::Latest, playground::work::Playground};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;

const SHOWN_MS: u32 = 10_000;

#[component]
pub fn Notice(page: Playground) -> impl IntoView {
    let timer = Latest::default();
    let dismiss = move || page.announcer.dismiss();
    let notice = move || {
        let announcement = page.announcer.latest()?;
        timer.start(async move {
            TimeoutFuture::new(SHOWN_MS).await;
            dismiss();
        });
        let undo = move || view! { <button on:click=move |_| page.history.back()>"Undo"</button> };
        Some(view! {
            <div class="notice">
                <span>{with_code(&announcement.text)}</span>
                {announcement.undoable.then(undo)}
                <button class="quiet" aria-label="Dismiss" on:click=move |_| dismiss()>"×"</button>
            </div>
        })
    };
    view! { <div role="status">{notice}</div> }
}
