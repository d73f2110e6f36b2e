//! Whoever made a link can take it back.

use super::store;
use crate::{
    controls::{fault, sentence},
    latest::Latest,
};
use leptos::prelude::*;

const QUESTION: &str = "Delete this link for everyone? A link that was made before or after it, \
                        with other notes, is another link and stays.";

/// Nothing, unless this browser made the link.
pub fn delete_button(id: String, on_deleted: Callback<()>) -> Option<AnyView> {
    let (key, failure, task) = (store::key(&id)?, RwSignal::new(None), Latest::scoped());
    let delete = move |_| {
        let (id, key) = (id.clone(), key.clone());
        if window().confirm_with_message(QUESTION) == Ok(true) {
            task.start(async move {
                match store::delete(&id, &key).await {
                    Ok(()) => on_deleted.run(()),
                    Err(error) => failure.set(Some(sentence(&error.to_string()))),
                }
            });
        }
    };
    let failure = move || failure.get().map(|cause| fault(format!("It was not deleted. {cause}")));
    Some(view! { <button on:click=delete>"Delete"</button> {failure} }.into_any())
}
