//! The list of steps, with what each cost. Only the rows near those in sight are in the viewer.

use super::{
    Viewer,
    export::ExportMenu,
    pass_rows::{fold, row, row_id, stage},
};
use leptos::{html::Div, prelude::*};
use lowerdeck_api::{Stage, Status, Step, StepIndex, StepKind};
use lowerdeck_model::trace::{Compiled, Look, Toggle};
use std::ops::Range;

/// As in the style sheet.
const ROW_PIXELS: usize = 23;
/// Rows come and go in blocks of this many, of which the tallest screen shows less than two.
const BLOCK: usize = 64;

#[derive(Clone, PartialEq)]
enum Row {
    Stage { name: &'static str, micros: u64 },
    Step { index: StepIndex, slowest: u64 },
    Fold(Range<StepIndex>),
}

fn stage_name(step: &Step) -> &'static str {
    match (step.kind, step.stage) {
        (_, Some(Stage::Tensors)) => "Tensors",
        (_, Some(Stage::Buffers)) => "Buffers",
        (_, Some(Stage::Loops)) => "Loops",
        (_, Some(Stage::Llvm)) => "LLVM dialect",
        (StepKind::Source | StepKind::Mlir, _) => "MLIR",
        (StepKind::Cpp, _) => "C",
        _ => "LLVM",
    }
}

/// Each stage scales its own bars: beside LLVM's time, no MLIR pass would show.
fn rows(compiled: &Compiled, listed: &[StepIndex]) -> Vec<Row> {
    let steps = &compiled.trace.steps;
    // The source stands with its parse.
    let name_at = |index: StepIndex| stage_name(steps.get(index.max(1)).unwrap_or(&steps[index]));
    let all: Vec<_> = (compiled.first()..steps.len()).collect();
    let is_folded = |index: &StepIndex| listed.binary_search(index).is_err();
    let mut rows = Vec::new();
    for indices in all.chunk_by(|&a, &b| name_at(a) == name_at(b)) {
        let (name, times) = (name_at(indices[0]), indices.iter().map(|&at| steps[at].micros));
        let (micros, slowest) = (times.clone().sum(), times.max().unwrap_or(0));
        rows.push(Row::Stage { name, micros });
        rows.extend(indices.chunk_by(|a, b| is_folded(a) && is_folded(b)).map(|run| {
            match run[0] {
                first if is_folded(&first) => Row::Fold(first..first + run.len()),
                index => Row::Step { index, slowest },
            }
        }));
    }
    rows
}

/// `children` stand before its title.
#[component]
pub fn PassList(viewer: Viewer, #[prop(optional)] children: Option<Children>) -> impl IntoView {
    let unchanged = Memo::new(move |_| viewer.viewing.read().unchanged);
    let rows = Memo::new(move |_| {
        let shown = viewer.frame.shown.get()?;
        let rows = rows(&shown, &shown.listed(viewer.selected.get(), unchanged.get()));
        Some((shown, rows))
    });
    let trail =
        Memo::new(move |_| viewer.trails.of_op.get().or_else(|| viewer.trails.of_text.get()));
    let list = NodeRef::<Div>::new();
    let scrolled = RwSignal::new(0);
    let block = Memo::new(move |_| scrolled.get() / ROW_PIXELS / BLOCK);
    let near = move || {
        let rows = rows.read();
        let (shown, rows) = rows.as_ref()?;
        let first = (block.get().saturating_sub(1) * BLOCK).min(rows.len().saturating_sub(BLOCK));
        let near = &rows[first..rows.len().min(first + 4 * BLOCK)];
        let [above, below] =
            [first, rows.len() - first - near.len()].map(|rows| format!("{}px", rows * ROW_PIXELS));
        let near = near.iter().map(|it| match it.clone() {
            Row::Stage { name, micros } => stage(name, micros).into_any(),
            Row::Step { index, slowest } => row(viewer, trail, shown, index, slowest).into_any(),
            Row::Fold(range) => {
                fold(viewer, trail, &shown.trace.steps[range.clone()], range.start).into_any()
            }
        });
        let end = match shown.trace.status {
            _ if !shown.is_finished() => Some(view! { <p class="end">"working…"</p> }),
            Status::Error => Some(view! { <p class="end fault">"stopped at an error"</p> }),
            Status::Ok => None,
        };
        Some(view! {
            <div style:padding-top=above style:padding-bottom=below>{near.collect_view()}</div>
            {end}
        })
    };
    Effect::new(move || {
        let (selected, rows) = (viewer.selected.get(), rows.read());
        let is_selected =
            |row: &Row| matches!(row, Row::Step { index, .. } if Some(*index) == selected);
        let place = rows.as_ref().and_then(|(_, rows)| rows.iter().position(is_selected));
        if let Some((list, place)) = list.get().zip(place) {
            request_animation_frame(move || reveal(&list, place));
        }
    });
    let follow = move |_| scrolled.set(list.get().map_or(0, |it| it.scroll_top() as usize));
    view! {
        <section
            class="pane passes"
            class:untimed=viewer.is_log
            class:tracking=move || viewer.trails.of_op.read().is_some()
            aria-label="Trace"
        >
            <header>
                {children.map(|children| children())}
                <h2>"Passes"</h2>
                <span class="spacer" />
                <label class="switch" title="List the passes that changed nothing (U)">
                    <input
                        type="checkbox"
                        prop:checked=unchanged
                        on:change=move |_| viewer.look(Look::Flip(Toggle::Unchanged))
                    />
                    "Unchanged"
                </label>
                <ExportMenu viewer />
            </header>
            <div
                node_ref=list
                class="steps"
                role="listbox"
                tabindex="0"
                aria-label="Passes"
                aria-activedescendant=move || viewer.selected.get().map(row_id)
                on:scroll=follow
            >
                {near}
            </div>
        </section>
    }
}

/// Scrolls to the row at a place in the list, with a row to spare on each side.
fn reveal(list: &web_sys::Element, place: usize) {
    let [top, height] = [place * ROW_PIXELS, ROW_PIXELS].map(|pixels| pixels as i32);
    let least = top + 2 * height - list.client_height();
    list.set_scroll_top(list.scroll_top().max(least).min(top - height));
}
