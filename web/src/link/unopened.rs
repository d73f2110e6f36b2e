//! What stands in the place of a link that does not open.

use crate::{
    controls::{retry, sentence, with_code},
    site::{Address, Header, set_title},
};
use leptos::prelude::*;

pub fn unopened(cause: &str) -> AnyView {
    set_title("This link does not open");
    view! {
        <Header />
        <main class="unopened">
            <h2>"This link does not open"</h2>
            <p role="alert">{with_code(&sentence(cause))}</p>
            <p>{retry()}</p>
            <p><a href=Address::default().to_string()>"Go to the playground"</a></p>
        </main>
    }
    .into_any()
}
