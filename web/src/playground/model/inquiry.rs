//! Questions about the trace, which are put to the server only while a view wants the answer.

use super::Playground;
use crate::{client::Call, latest::Latest};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use std::sync::Arc;

pub enum Answer<T> {
    Unasked,
    Awaited,
    Failed(String),
    Given(Arc<T>),
}

impl<T> Answer<T> {
    pub fn given(&self) -> Option<Arc<T>> {
        if let Self::Given(answer) = self { Some(answer.clone()) } else { None }
    }
}

/// Follows `route`, once it has been the same for `after_ms`.
pub fn ask<T: DeserializeOwned + Send + Sync + 'static>(
    page: Playground,
    after_ms: u32,
    route: impl Fn() -> Option<String> + Send + Sync + 'static,
) -> ReadSignal<Answer<T>> {
    let route = Memo::new(move |_| route());
    let (answer, set_answer) = signal(Answer::Unasked);
    let task = Latest::scoped();
    Effect::new(move || {
        let Some(route) = route.get() else {
            task.cancel();
            return set_answer.set(Answer::Unasked);
        };
        set_answer.set(Answer::Awaited);
        task.start(async move {
            TimeoutFuture::new(after_ms).await;
            set_answer.set(match async { Call::get(&route).await?.json().await }.await {
                Ok(answer) => Answer::Given(Arc::new(answer)),
                Err(error) => page.recover(&error).map_or(Answer::Awaited, Answer::Failed),
            });
        });
    });
    answer
}
