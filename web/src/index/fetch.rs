//! An answer of the server as a signal, and what stands in its place until it comes.

use super::status::Waiting;
use crate::{client::Error, controls::unloaded, latest::Latest};
use leptos::prelude::*;
use std::sync::Arc;

/// `None` until the answer has come.
pub type Answer<T> = RwSignal<Option<Result<Arc<T>, String>>>;

/// The request ends with the view that made it.
pub fn start<T: Send + Sync + 'static>(
    request: impl Future<Output = Result<T, Error>> + 'static,
) -> Answer<T> {
    let answer = RwSignal::new(None);
    Latest::scoped().start(async move {
        answer.set(Some(request.await.map(Arc::new).map_err(|error| error.to_string())));
    });
    answer
}

pub fn show<T: Send + Sync + 'static>(
    answer: Answer<T>,
    draw: impl Fn(Arc<T>) -> AnyView + Send + 'static,
) -> AnyView {
    (move || match answer.get() {
        None => view! { <Waiting /> }.into_any(),
        Some(Err(cause)) => fault(cause),
        Some(Ok(value)) => untrack(|| draw(value)),
    })
    .into_any()
}

pub fn fault(cause: String) -> AnyView {
    view! { <div class="message">{unloaded(cause)}</div> }.into_any()
}
