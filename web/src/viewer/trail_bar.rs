//! What the chosen op came from and became, in a line.

use super::{
    Viewer,
    inquiry::{Answer, parting},
};
use leptos::prelude::*;
use lowerdeck_api::StepIndex;
use lowerdeck_model::trace::{
    Look,
    trail::{mnemonic, news},
};

const MAX_TURNS: usize = 60;

#[component]
pub fn TrailBar(viewer: Viewer) -> impl IntoView {
    let is_chosen = Memo::new(move |_| viewer.viewing.read().op.is_some());
    let turns = move || {
        let trail = match (&*viewer.trails.provenance.read(), viewer.trails.of_op.get()) {
            _ if viewer.is_log.get() => {
                return "Click a %value for its uses. A log does not say what an op became."
                    .into_any();
            }
            _ if !is_chosen.get() => {
                return "Click an op to follow it through the steps, or a %value for its uses."
                    .into_any();
            }
            (Answer::Failed(cause), _) => {
                return view! { <span class="fault">{cause.clone()}</span> }.into_any();
            }
            (_, Some(trail)) if trail.iter().any(|it| it.count > 0) => trail,
            (Answer::Given(..), _) => return "There is no op on this line.".into_any(),
            (Answer::Unasked, _) if viewer.frame.current.read().is_some() => {
                return "The step of the chosen op is not in this trace.".into_any();
            }
            _ => return "Following the op…".into_any(),
        };
        let mnemonic = mnemonic(&trail).unwrap_or_default();
        let turns = (0..trail.len()).filter_map(|at| Some((at, news(&trail[..=at], &mnemonic)?)));
        let turns = turns.take(MAX_TURNS);
        let turns = turns.map(|(at, it)| view! { <li>{step_button(viewer, at, Some(it))}</li> });
        let cut_short = viewer.frame.current.get().filter(|it| trail.len() < it.trace.steps.len());
        let end = cut_short.map(|it| view! { <p class="warning">{parting(&it, trail.len())}</p> });
        view! { <div><ol>{turns.collect_view()}</ol>{end}</div> }.into_any()
    };
    view! {
        <nav class="trail" aria-label="Provenance">
            {turns}
            <button
                class="quiet"
                aria-label="Stop following the op"
                title="Esc"
                hidden=move || !is_chosen.get()
                on:click=move |_| viewer.look(Look::ChooseNothing)
            >
                "×"
            </button>
        </nav>
    }
}

/// Leads to a step, and is named after it unless it has a label.
pub fn step_button(viewer: Viewer, index: StepIndex, label: Option<String>) -> impl IntoView {
    let shown = viewer.frame.shown.get();
    let name = shown.and_then(|it| Some(it.trace.steps.get(index)?.name.clone()));
    let name = name.unwrap_or_default();
    let title = format!("Go to {name}");
    view! {
        <button class="link" title=title on:click=move |_| viewer.select(index)>
            {label.unwrap_or(name)}
        </button>
    }
}
