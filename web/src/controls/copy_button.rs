use crate::{code::copy_text, latest::Latest};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;

#[component]
pub fn CopyButton(what: &'static str, text: impl Fn() -> String + 'static) -> impl IntoView {
    let label = RwSignal::new("Copy");
    let task = Latest::default();
    let copy = move |_| {
        let text = text();
        task.start(async move {
            label.try_set(if copy_text(&text).await.is_ok() { "Copied" } else { "Failed" });
            TimeoutFuture::new(1200).await;
            label.try_set("Copy");
        });
    };
    view! {
        <button class="quiet copy" aria-label=format!("Copy {what}") on:click=copy>{label}</button>
    }
}
