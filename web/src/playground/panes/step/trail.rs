//! What the chosen op came from and became, in a line.

use crate::playground::model::{
    Answer, Playground, Visit,
    trail::{Presence, Trails, Turn},
};
use leptos::prelude::*;
use lowerdeck_api::StepIndex;

const MAX_NAMED: usize = 2;
const MAX_TURNS: usize = 60;

#[component]
pub fn TrailBar(page: Playground, trails: Trails) -> impl IntoView {
    let is_chosen = Memo::new(move |_| page.state.read().op.is_some());
    let turns = move || {
        let trail = match (&*trails.provenance.read(), trails.of_op.get()) {
            _ if page.is_log.get() => {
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
            (Answer::Given(_), _) => return "There is no op on this line.".into_any(),
            (Answer::Unasked, _) if page.current.read().is_some() => {
                return "The step of the chosen op is not in this trace.".into_any();
            }
            _ => return "Following the op…".into_any(),
        };
        // Only its count of lines may have changed, which the list of passes shows.
        let is_news = |&at: &usize| match trail[at].turn {
            Some(Turn::Changes) => trail[at].ops != trail[at - 1].ops,
            turn => turn.is_some(),
        };
        let turns = (0..trail.len()).filter(is_news).take(MAX_TURNS);
        let turns = turns.map(|at| view! { <li>{step_button(page, at, label(&trail[at]))}</li> });
        view! { <ol>{turns.collect_view()}</ol> }.into_any()
    };
    view! {
        <nav class="trail" aria-label="Provenance">
            {turns}
            <button
                class="quiet"
                aria-label="Stop following the op"
                title="Esc"
                hidden=move || !is_chosen.get()
                on:click=move |_| page.choose_nothing()
            >
                "×"
            </button>
        </nav>
    }
}

fn label(Presence { ops, turn, .. }: &Presence) -> Option<String> {
    match ops.len() {
        _ if *turn == Some(Turn::Goes) => Some("gone".into()),
        0 => None,
        1..=MAX_NAMED => Some(ops.join(", ")),
        count => Some(format!("{} +{}", ops[..MAX_NAMED].join(", "), count - MAX_NAMED)),
    }
}

/// Leads to a step, and is named after it unless it has a label.
pub fn step_button(page: Playground, index: StepIndex, label: Option<String>) -> impl IntoView {
    let shown = page.compilation.shown.get();
    let name = shown.and_then(|it| Some(it.trace.steps.get(index)?.name.clone()));
    let name = name.unwrap_or_default();
    let title = format!("Go to {name}");
    view! {
        <button class="link" title=title on:click=move |_| page.select(Visit::New, index)>
            {label.unwrap_or(name)}
        </button>
    }
}
