//! The rows of the list of passes: a stage, a step, and steps that are folded away.

use super::Viewer;
use leptos::{ev, prelude::*};
use lowerdeck_api::{Step, StepIndex, StepKind};
use lowerdeck_model::{
    trace::{Compiled, Look, Toggle, trail::Trail},
    units,
};

/// Of the steps in a fold.
const MAX_NAMED: usize = 64;

pub fn row_id(index: StepIndex) -> String {
    format!("step-{index}")
}

/// The end of a step's row: its ops, and its time as a share of the slowest's.
fn cost(step: &Step, slowest: u64) -> AnyView {
    let is_made = step.kind != StepKind::Source;
    let share = format!("{:.1}%", 100.0 * step.micros as f64 / slowest.max(1) as f64);
    view! {
        <span class="ops">{is_made.then_some(step.ops)}</span>
        <span class="time">
            <span class="bar" style:width=share />
            {is_made.then(|| units::micros(step.micros))}
        </span>
    }
    .into_any()
}

/// The ops of a script all begin alike, and a row has no room for that.
fn label(step: &Step) -> &str {
    let short = step.name.rsplit('.').next().filter(|_| step.is_inside_a_script());
    short.unwrap_or(&step.name)
}

pub fn stage(name: &'static str, micros: u64) -> impl IntoView {
    view! {
        <div class="stage" aria-hidden="true">
            <span>{name}</span>
            <span class="ops">"ops"</span>
            <span class="time">{units::micros(micros)}</span>
        </div>
    }
}

fn is_on(trail: Memo<Option<Trail>>, index: StepIndex) -> bool {
    trail.get().is_some_and(|trail| trail.get(index).is_some_and(|it| it.count > 0))
}

pub fn row(
    viewer: Viewer,
    trail: Memo<Option<Trail>>,
    compiled: &Compiled,
    index: StepIndex,
    slowest: u64,
) -> impl IntoView + use<> {
    let step @ Step { name, summary, kind, changed, .. } = &compiled.trace.steps[index];
    let turn = move || Some(trail.get()?.get(index)?.turn?.name());
    let link = viewer.registry.page_of(compiled, index).map(|link| {
        view! { <a href=link tabindex="-1" title="About this pass" aria-hidden="true">"?"</a> }
    });
    let notes = compiled.notes_at(index);
    let noted = (notes > 0).then(|| {
        view! { <span class="noted" role="img" aria-label=units::count(notes, "note") /> }
    });
    let choose = move |event: ev::MouseEvent| match event.shift_key() {
        true => viewer.look(Look::Against(viewer.key(index))),
        false => viewer.select(index),
    };
    view! {
        <div
            id=row_id(index)
            class="step"
            class:unchanged=*kind != StepKind::Source && !changed
            class:in-script=step.is_inside_a_script()
            class:on-trail=move || is_on(trail, index)
            data-turn=turn
            role="option"
            title=format!("{name}\n{summary}")
            aria-description=turn
            aria-selected=move || (viewer.selected.get() == Some(index)).to_string()
            on:click=choose
        >
            <span class="name">{label(step).to_owned()}</span>
            {noted}
            {link}
            {cost(step, slowest)}
        </div>
    }
}

pub fn fold(
    viewer: Viewer,
    trail: Memo<Option<Trail>>,
    steps: &[Step],
    first: StepIndex,
) -> impl IntoView + use<> {
    let names = steps.iter().take(MAX_NAMED).map(label).collect::<Vec<_>>().join(", ");
    let (label, title) = (format!("{} unchanged: {names}", steps.len()), names);
    let micros = steps.iter().map(|step| step.micros).sum();
    let unfold = move |_| viewer.look(Look::Flip(Toggle::Unchanged));
    view! {
        <div
            class="fold"
            class:on-trail=move || is_on(trail, first)
            aria-hidden="true"
            title=title
            on:click=unfold
        >
            <span class="name">{label}</span>
            <span class="time">{units::micros(micros)}</span>
        </div>
    }
}
