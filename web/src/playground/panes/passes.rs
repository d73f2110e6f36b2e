//! The list of steps, with what each cost.

use crate::{
    playground::model::{Phase, Playground, Visit, steps},
    units,
};
use leptos::prelude::*;
use lowerdeck_api::{Status, Step, StepIndex, StepKind};
use std::ops::Range;

#[component]
pub fn PassList(page: Playground) -> impl IntoView {
    let unchanged = Memo::new(move |_| page.state.read().unchanged);
    let listed = Memo::new(move |_| {
        let shown = page.compilation.shown.get();
        shown.map(|it| steps::listed(&it.trace.steps, page.selected.get(), unchanged.get()))
    });
    let stages = move || {
        let (shown, listed) = (page.compilation.shown.get()?, listed.get()?);
        let steps = &shown.trace.steps;
        let mlir = steps.iter().take_while(|step| step.kind <= StepKind::Mlir).count();
        let stages = [("MLIR", 0..mlir), ("LLVM", mlir..steps.len())].into_iter();
        let stages = stages.filter(|(_, range)| !range.is_empty());
        let end = match shown.trace.status {
            _ if !shown.finished => Some(view! { <p class="end">"working…"</p> }),
            Status::Error => Some(view! { <p class="end fault">"stopped at an error"</p> }),
            Status::Ok => None,
        };
        let stages = stages.map(|(name, range)| stage(page, name, steps, range, &listed));
        Some((stages.collect_view(), end))
    };
    Effect::new(move || {
        listed.track();
        if let Some(index) = page.selected.get() {
            request_animation_frame(move || reveal(index));
        }
    });
    let is_stale =
        move || matches!(page.compilation.phase.get(), Phase::Unparsed | Phase::Unanswered);
    let toggle = move |_| page.change(Visit::Same, |state| state.unchanged ^= true);
    view! {
        <section class="pane passes" class:stale=is_stale aria-label="Trace">
            <header>
                <h2>"Passes"</h2>
                <span class="spacer" />
                <label class="switch" title="List the passes that changed nothing (U)">
                    <input type="checkbox" prop:checked=move || unchanged.get() on:change=toggle />
                    "Unchanged"
                </label>
            </header>
            <div
                class="steps"
                role="listbox"
                tabindex="0"
                aria-label="Passes"
                aria-activedescendant=move || page.selected.get().map(row_id)
            >
                {stages}
            </div>
        </section>
    }
}

fn row_id(index: StepIndex) -> String {
    format!("step-{index}")
}

fn reveal(index: StepIndex) {
    // `scrollIntoView` would also move the page, which scrolls on a phone.
    let row = document().get_element_by_id(&row_id(index));
    let Some((list, row)) = row.and_then(|row| Some((row.closest(".steps").ok()??, row))) else {
        return;
    };
    let (frame, row) = (list.get_bounding_client_rect(), row.get_bounding_client_rect());
    let above = (row.top() - row.height() - frame.top()).min(0.0);
    let below = (row.bottom() + row.height() - frame.bottom()).max(0.0);
    list.scroll_by_with_x_and_y(0.0, above + below);
}

/// Each stage scales its own bars: beside LLVM's time, no MLIR pass would show.
fn stage(
    page: Playground,
    name: &'static str,
    steps: &[Step],
    range: Range<StepIndex>,
    listed: &[StepIndex],
) -> impl IntoView + use<> {
    let times = steps[range.clone()].iter().map(|step| step.micros);
    let (total, slowest) = (times.clone().sum(), times.max().unwrap_or(0));
    let is_folded = |index: &StepIndex| listed.binary_search(index).is_err();
    let indices: Vec<_> = range.collect();
    let rows = indices.chunk_by(|a, b| is_folded(a) && is_folded(b)).map(|run| match run[0] {
        first if is_folded(&first) => fold(page, &steps[first..first + run.len()]).into_any(),
        index => row(page, &steps[index], index, slowest).into_any(),
    });
    let rows = rows.collect_view();
    view! {
        <div role="group" aria-label=name>
            <div class="stage" aria-hidden="true">
                <span>{name}</span>
                <span class="ops">"ops"</span>
                <span class="time">{units::micros(total)}</span>
            </div>
            {rows}
        </div>
    }
}

fn row(page: Playground, step: &Step, index: StepIndex, slowest: u64) -> impl IntoView + use<> {
    let Step { name, summary, kind, changed, ops, micros, .. } = step.clone();
    let is_made = kind != StepKind::Source;
    let share = format!("{:.1}%", 100.0 * micros as f64 / slowest.max(1) as f64);
    let title = format!("{name}\n{summary}");
    view! {
        <div
            id=row_id(index)
            class="step"
            class:unchanged=is_made && !changed
            role="option"
            title=title
            aria-selected=move || (page.selected.get() == Some(index)).to_string()
            on:click=move |_| page.select(Visit::New, index)
        >
            <span class="name">{name}</span>
            <span class="ops">{is_made.then_some(ops)}</span>
            <span class="time">
                <span class="bar" style:width=share />
                {is_made.then(|| units::micros(micros))}
            </span>
        </div>
    }
}

fn fold(page: Playground, steps: &[Step]) -> impl IntoView + use<> {
    let names = steps.iter().map(|step| &*step.name).collect::<Vec<_>>().join(", ");
    let (label, title) = (format!("{} unchanged: {names}", steps.len()), names);
    let micros = steps.iter().map(|step| step.micros).sum();
    let unfold = move |_| page.change(Visit::Same, |state| state.unchanged = true);
    view! {
        <div class="fold" aria-hidden="true" title=title on:click=unfold>
            <span class="name">{label}</span>
            <span class="time">{units::micros(micros)}</span>
        </div>
    }
}
