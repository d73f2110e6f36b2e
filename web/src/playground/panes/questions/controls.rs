//! What every question has: a button, its progress, and a link to its answer.

use crate::{
    controls::{CopyButton, fault, sentence},
    latest::Latest,
    link::store,
    playground::work::{
        Phase, Playground,
        asking::{Asking, Ended},
    },
};
use leptos::prelude::*;
use lowerdeck_api::{
    Request,
    question::{Headway, Question},
};
use serde::de::DeserializeOwned;

/// With no inputs unless some were typed, so that the server tries several.
pub fn question_of(page: Playground) -> Result<Question, String> {
    let mut request =
        page.run_request().or_else(|cause| match page.state.read().call.inputs.is_empty() {
            true => Ok(Request::clone(&page.request.read())),
            false => Err(cause),
        })?;
    if let Some(run) = request.run.as_mut().filter(|_| page.state.read().call.inputs.is_empty()) {
        run.inputs.truncate(if request.specialize { usize::MAX } else { 0 });
    }
    Ok(Question { request: Some(request), ..Question::default() })
}

pub fn progress(headway: RwSignal<Option<Headway>>) -> AnyView {
    let shown = move || {
        let Headway { done, planned, doing } = headway.get()?;
        Some(view! {
            <progress aria-label="Progress" max=planned.max(1) value=done />
            <span class="hint">{doing}</span>
        })
    };
    shown.into_any()
}

/// Asks once as it opens, and again at a click. Gives the controls, and the answer while it holds.
pub fn asked<T: DeserializeOwned + Send + Sync + 'static>(
    page: Playground,
    verb: &'static str,
) -> (AnyView, impl Fn() -> Option<Ended<T>> + Copy) {
    let asking = Asking::<T>::scoped();
    let question = Memo::new(move |_| question_of(page));
    let start =
        move || question.get_untracked().into_iter().for_each(|it| asking.start(verb, it, 0));
    // Only a text that has compiled has an entry.
    Effect::new(move |has_asked: Option<bool>| {
        let is_ready = page.compilation.phase.get() != Phase::Compiling;
        (has_asked == Some(true)) || is_ready.then(start).is_some()
    });
    let toggle = move |_| if asking.is_running() { asking.stop() } else { start() };
    let label =
        move || if asking.is_running() { format!("Stop {verb}") } else { format!("Start {verb}") };
    let controls = view! { <div class="row"><button on:click=toggle>{label}</button>{progress(asking.headway)}</div> };
    (controls.into_any(), move || {
        question.get().map_or_else(|it| Some(Err(it)), |it| asking.answer_to(&it))
    })
}

/// `place` follows the link's address.
pub fn share(trace: String, place: String) -> AnyView {
    let (made, task) = (RwSignal::new(None), Latest::scoped());
    let make = move |_| {
        let (trace, place) = (trace.clone(), place.clone());
        task.start(async move {
            let address = store::create(&trace, Vec::new()).await;
            made.set(Some(address.map(|it| it.url + &place).map_err(|it| it.to_string())));
        });
    };
    let link = move || {
        made.get().map(|made| match made {
            Ok(url) => {
                let [shown, copied] = [url.clone(), url.clone()];
                view! { <a href=url>{shown}</a> <CopyButton what="the link" text=move || copied.clone() /> }.into_any()
            }
            Err(cause) => fault(format!("{} Ask again, and then share.", sentence(&cause))),
        })
    };
    view! { <button on:click=make>"Share this answer"</button> {link} }.into_any()
}
