//! The passes that would change the selected step.

use super::{
    Viewer,
    inquiry::{Answer, Question},
    pass_page,
};
use crate::controls::{Excerpt, hint, unloaded};
use leptos::prelude::*;
use lowerdeck_api::{Candidate, Candidates, Step, StepIndex, StepKind};
use lowerdeck_listing::pipeline;
use lowerdeck_model::{
    trace::{Compiled, steps},
    units,
};
use std::sync::Arc;

/// Trying every pass is much work for a step that a person only passes through.
const PAUSE_MS: u32 = 250;

#[component]
pub fn CandidateList(viewer: Viewer) -> impl IntoView {
    let place = Memo::new(move |_| {
        let (compiled, selected) = (viewer.frame.current.get()?, viewer.selected.get()?);
        let is_module = |step: &Step| step.kind == StepKind::Mlir && step.name != steps::UPGRADE;
        // The source has the candidates of its parse.
        let parsed = compiled.trace.steps.iter().position(is_module)?;
        let index = selected.max(parsed);
        (compiled.trace.steps.get(index)?.kind == StepKind::Mlir).then_some((compiled, index))
    });
    let answer = viewer.inquirer.ask::<Candidates>(PAUSE_MS, move || {
        place.get().map(|(it, step)| Question::Replay(it, step, "candidates".into()))
    });
    let body = move || match (&*answer.read(), place.get_untracked()) {
        (Answer::Failed(cause), _) => unloaded(cause.clone()),
        (Answer::Given(answer, _), Some(place)) => {
            let rows = answer.candidates.iter().enumerate();
            let rows = rows.map(|(at, it)| row(viewer, place.clone(), it.clone(), at == 0));
            let count = match answer.candidates.len() {
                0 => "No pass changes".to_owned(),
                1 => "1 pass changes".to_owned(),
                count => format!("{count} passes change"),
            };
            let cut = if answer.complete { "" } else { " Time ran out before all were tried." };
            view! { {hint(format!("{count} this step.{cut}"))} {rows.collect_view()} }.into_any()
        }
        (Answer::Unasked, _) if viewer.frame.current.read().is_some() => {
            hint("MLIR's passes run on MLIR. Choose an earlier step.")
        }
        (Answer::Unasked, _) => hint("This needs a source that compiles."),
        _ => hint("Trying each pass on this step…"),
    };
    view! { <section class="candidates" aria-label="What can run here">{body}</section> }
}

fn row(
    viewer: Viewer,
    (compiled, index): (Arc<Compiled>, StepIndex),
    candidate: Candidate,
    is_first: bool,
) -> impl IntoView {
    let Candidate { name, summary, recommended, ops, removes, introduces, preview, .. } = candidate;
    let before = pipeline::read(&candidate.pipeline).unwrap_or_default();
    let after = pipeline::read(&compiled.trace.pipeline_after(index)).unwrap_or_default();
    let (is_last, on_candidate) = (after.is_empty(), viewer.frame.on_candidate);
    let apply = Callback::new(move |keeps_later: bool| {
        let later = after.iter().filter(|_| keeps_later);
        let passes = before.iter().chain(later).cloned().collect();
        let index = keeps_later.then(|| before.len().saturating_sub(1));
        if let Some(on_candidate) = on_candidate {
            on_candidate.run((passes, index));
        }
    });
    let names = |verb, ops: Vec<String>| {
        (!ops.is_empty()).then(|| view! { <p>{verb} " " <code>{ops.join(", ")}</code></p> })
    };
    // Colouring the previews of some hundred passes would be slow, and few are opened.
    let is_open = RwSignal::new(is_first);
    let preview = move || is_open.get().then(|| view! { <Excerpt unified=preview.clone() /> });
    let (link, label) = (pass_page(&name), name.clone());
    view! {
        <details open=is_first aria-label=label on:toggle=move |_| is_open.set(true)>
            <summary>
                <code>{name}</code>
                {recommended.then(|| view! { <span class="tag">"auto's choice"</span> })}
                <span class="remark">{summary}</span>
                <span class="ops">{units::count(ops, "op")}</span>
            </summary>
            {names("Removes", removes)}
            {names("Brings in", introduces)}
            {preview}
            <p class="row">
                <button
                    hidden=on_candidate.is_none()
                    title="End the pipeline with this pass"
                    on:click=move |_| apply.run(false)
                >
                    "Run it next"
                </button>
                <button
                    title="Run it here, and the later passes after it"
                    hidden=is_last || on_candidate.is_none()
                    on:click=move |_| apply.run(true)
                >
                    "Insert it here"
                </button>
                <a href=link>"About this pass"</a>
            </p>
        </details>
    }
}
