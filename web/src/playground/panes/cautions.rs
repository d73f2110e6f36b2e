//! The bars that say when the browser or the address does not hold the program.

use crate::playground::work::Playground;
use leptos::prelude::*;
use lowerdeck_model::playground::address::Lack;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

#[component]
pub fn Cautions(page: Playground) -> impl IntoView {
    let history = page.history;
    let lack = Memo::new(move |_| {
        history.lack.get().map(|lack| match lack {
            Lack::TooLong => {
                "This address does not hold its program, which was too long for it. Ask its sender \
                 for a link from Share. If the program is yours, look under Drafts."
            }
            Lack::Damaged => "The source in the address is damaged or cut short.",
        })
    });
    let share = |_| {
        let button = document().query_selector(".share-button").ok().flatten();
        button.into_iter().for_each(|button| button.unchecked_into::<HtmlElement>().click());
    };
    view! {
        {history.drafts.warning()}
        <div class="caution" role="alert">{lack}</div>
        <div class="caution" role="status" hidden=move || !history.is_long.get()>
            "This program is too long for the address, which opens it only in this browser."
            <button class="quiet" on:click=share>"Share it as a link"</button>
        </div>
    }
}
