//! How many ops of each dialect there are, step by step: a lane for each dialect.

use super::Viewer;
use leptos::{ev, prelude::*};
use lowerdeck_api::{Step, StepIndex};
use lowerdeck_model::trace::Look;
use std::fmt::Write;
use web_sys::Element;

#[derive(Clone, Default, PartialEq)]
struct Chart {
    /// The step of each column, with its name.
    columns: Vec<(StepIndex, String)>,
    /// In the order of their coming, and then of their going.
    lanes: Vec<(String, Vec<usize>)>,
}

impl Chart {
    fn of(steps: &[Step]) -> Self {
        let counted =
            steps.iter().enumerate().filter(|(_, it)| it.changed && !it.dialects.is_empty());
        let counted: Vec<_> = counted.collect();
        let names: std::collections::BTreeSet<_> =
            counted.iter().flat_map(|it| it.1.dialects.keys()).collect();
        let lane = |name: &String| {
            let counts = counted.iter().map(|it| it.1.dialects.get(name).copied().unwrap_or(0));
            (name.clone(), counts.collect::<Vec<_>>())
        };
        let mut lanes: Vec<_> = names.into_iter().map(lane).collect();
        lanes.sort_by_key(|(_, counts)| {
            (counts.iter().position(|&it| it > 0), counts.iter().rposition(|&it| it > 0))
        });
        Self { columns: counted.iter().map(|(at, it)| (*at, it.name.clone())).collect(), lanes }
    }
}

/// Each lane has its own scale, on which one op still shows.
fn outline(counts: &[usize]) -> String {
    let most = counts.iter().copied().max().unwrap_or(1) as f64;
    let mut path = "M0 0".to_owned();
    for run in counts.chunk_by(|a, b| a == b) {
        let height = if run[0] == 0 { 0.0 } else { 0.12 + 0.88 * run[0] as f64 / most };
        _ = write!(path, "V{:.3}h{}", -height, run.len());
    }
    path + "V0z"
}

#[component]
pub fn DialectChart(viewer: Viewer) -> impl IntoView {
    let chart = Memo::new(move |_| {
        viewer.frame.shown.get().map(|it| Chart::of(&it.trace.steps)).unwrap_or_default()
    });
    let selected = Memo::new(move |_| {
        let selected = viewer.selected.get()?;
        chart.read().columns.iter().rposition(|column| column.0 <= selected)
    });
    let pointed = RwSignal::new(None);
    let column = Memo::new(move |_| pointed.get().or(selected.get()));
    let under = move |event: &ev::MouseEvent| {
        let frame = event_target::<Element>(event).get_bounding_client_rect();
        let count = chart.read().columns.len();
        let share = (f64::from(event.client_x()) - frame.left()) / frame.width();
        Some(((share * count as f64) as usize).min(count.checked_sub(1)?))
    };
    let go = move |event| {
        let step = under(&event).map(|column| chart.read().columns[column].0);
        step.into_iter().for_each(|step| viewer.select(step));
    };
    let share = move |columns: usize| {
        format!("{}%", 100.0 * columns as f64 / chart.read().columns.len().max(1) as f64)
    };
    let cursor = move |class: &'static str, column: Memo<Option<usize>>| {
        view! {
            <div
                class=class
                hidden=move || column.read().is_none()
                style:left=move || share(column.get().unwrap_or(0))
                style:width=move || share(1)
            />
        }
    };
    let lane = move |(name, counts): (String, Vec<usize>)| {
        let (frame, path) = (format!("0 -1 {} 1", counts.len()), outline(&counts));
        let (sought, label) = (format!("{name}."), name.clone());
        let count = move || counts.get(column.get()?).copied().filter(|&count| count > 0);
        let find = move |_| viewer.look(Look::Find(sought.clone()));
        view! {
            <li aria-label=label>
                <button class="link" title="Find its ops in all steps" on:click=find>{name}</button>
                <svg viewBox=frame preserveAspectRatio="none" aria-hidden="true">
                    <path d=path />
                </svg>
                <span class="count">{count}</span>
            </li>
        }
    };
    let caption = move || match column.get().and_then(|at| chart.read().columns.get(at).cloned()) {
        Some((_, name)) => format!("Ops after {name}"),
        None if chart.read().columns.is_empty() => "No step has ops to count.".into(),
        None => "Ops of each dialect".into(),
    };
    view! {
        <figure class="dialects" aria-label="Ops of each dialect, over the steps">
            <figcaption>{caption}</figcaption>
            <div class="lanes">
                <ul>{move || chart.get().lanes.into_iter().map(lane).collect_view()}</ul>
                <div
                    class="columns"
                    on:mousemove=move |event| pointed.set(under(&event))
                    on:mouseleave=move |_| pointed.set(None)
                    on:click=go
                >
                    {cursor("pointed", column)}
                    {cursor("selected", selected)}
                </div>
            </div>
        </figure>
    }
}
