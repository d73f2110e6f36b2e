//! What the chosen op came from and became, in a line.

use crate::playground::model::{
    Answer, Playground, Visit,
    trail::{Presence, Trails, Turn},
};
use leptos::prelude::*;
use lowerdeck_api::StepIndex;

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
        let mnemonic = trails.mnemonic().unwrap_or_default();
        let turns = (0..trail.len()).filter_map(|at| Some((at, news(&trail[..=at], &mnemonic)?)));
        let turns = turns.take(MAX_TURNS);
        let turns = turns.map(|(at, it)| view! { <li>{step_button(page, at, Some(it))}</li> });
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

/// The ops that the last of these steps brings in, if it brings in any.
fn news(trail: &[Presence], mnemonic: &str) -> Option<String> {
    let (Presence { ops, turn, .. }, earlier) = trail.split_last()?;
    let before = earlier.last().map_or(&[][..], |it| &it.ops);
    let mut new: Vec<_> =
        ops.iter().filter(|op| !before.contains(op)).map(String::as_str).collect();
    new.sort_by_key(|op| !op.to_lowercase().contains(mnemonic));
    match new[..] {
        _ if *turn == Some(Turn::Goes) => Some("gone".into()),
        [] => None,
        [_] | [_, _] => Some(new.join(", ")),
        [first, ..] => Some(format!("{first} +{}", new.len() - 1)),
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
