//! What the step's pass does, and why it comes here.

use super::{Viewer, inquiry::Question};
use crate::controls::with_code;
use leptos::prelude::*;
use lowerdeck_api::PassList;

#[component]
pub fn Explanation(viewer: Viewer) -> impl IntoView {
    let question = || Some(Question::Route("passes?explained=true".into()));
    let explained = viewer.inquirer.ask::<PassList>(0, question);
    let text = Memo::new(move |_| {
        let (listing, list) = (viewer.listing.get()?, explained.read().given());
        // A log's passes are another compiler's, and come where they do for its reasons.
        let list = list.as_ref().filter(|_| !listing.compiled.is_log());
        let sentences = list.and_then(|list| list.explanation(&listing.step().name));
        let step = listing.step();
        let last = step.script_op.as_ref().filter(|_| step.changed && !step.is_inside_a_script());
        let last = last.map(|op| format!("The script's last change, by `{op}`. "));
        Some(last.unwrap_or_default() + sentences.unwrap_or(&step.summary))
    });
    let parts = move || with_code(&text.get().unwrap_or_default());
    view! { <p class="explanation">{parts}</p> }.into_any()
}
