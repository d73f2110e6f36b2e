//! A message at the foot of the page, which stays until it is dismissed.

use super::with_code;
use leptos::prelude::*;

#[component]
pub fn Notice(notice: RwSignal<Option<String>>) -> impl IntoView {
    let shown = move |text: String| {
        view! {
            <div class="notice">
                <span>{with_code(&text)}</span>
                <button class="quiet" aria-label="Dismiss" on:click=move |_| notice.set(None)>
                    "×"
                </button>
            </div>
        }
    };
    view! { <div role="status">{move || notice.get().map(shown)}</div> }
}
