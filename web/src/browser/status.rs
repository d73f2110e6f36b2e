//! The state of the index: being built, and the files that it could not read.

use super::fetch;
use crate::{latest::Latest, units};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use lowerdeck_api::browser::{IndexProblem, IndexStatus, Place};
use std::cell::Cell;

/// An answer that comes sooner needs no word of explanation.
const PATIENCE_MS: u32 = 400;
pub const BUILDING: &str = "The index is being built, which takes up to half a minute.";

thread_local! {
    static WAS_READY: Cell<bool> = const { Cell::new(false) };
}

/// A lookup would wait, and hold one of the browser's few connections while it does.
pub async fn is_being_built() -> bool {
    if WAS_READY.get() {
        return false;
    }
    let Ok(status) = fetch::get::<IndexStatus>("index".into()).await else { return false };
    WAS_READY.set(status.ready);
    !status.ready && status.building
}

/// Stands in the place of an answer that has not come.
#[component]
pub fn Waiting() -> impl IntoView {
    let text = RwSignal::new(String::new());
    Latest::scoped().start(async move {
        TimeoutFuture::new(PATIENCE_MS).await;
        text.set(match is_being_built().await {
            true => format!("{BUILDING} This fills in by itself; the playground works meanwhile."),
            false => "Loading…".into(),
        });
    });
    view! { <p class="hint message" role="status">{text}</p> }
}

/// What the index holds, and what it lacks.
#[component]
pub fn IndexSummary() -> impl IntoView {
    let status = fetch::start(fetch::get::<IndexStatus>("index".into()));
    move || {
        let status = status.get()?.ok()?;
        let counts = [(status.files, "file"), (status.records, "record"), (status.ops, "op")];
        let [files, records, ops] = counts.map(|(count, noun)| units::count(count as usize, noun));
        let newer = if status.building { " A newer one is being built." } else { "" };
        let problems = (!status.problems.is_empty()).then(|| {
            let title =
                format!("{} while indexing", units::count(status.problems.len(), "problem"));
            view! {
                <details class="index-problems">
                    <summary>{title} ". The other files are served."</summary>
                    <ul>{status.problems.iter().map(problem).collect_view()}</ul>
                </details>
            }
        });
        Some(view! {
            <p class="hint">{format!("The index has {files}, {records} and {ops}.{newer}")}</p>
            {status.error.clone().map(fetch::fault)}
            {problems}
        })
    }
}

fn problem(problem: &IndexProblem) -> AnyView {
    let place = Place { file: problem.file.clone(), line: problem.line.unwrap_or(1) };
    let line = problem.line.map(|line| format!(":{line}")).unwrap_or_default();
    view! {
        <li>
            <a href=place.page()><code>{format!("{}{line}", problem.file)}</code></a>
            <pre>{problem.message.clone()}</pre>
        </li>
    }
    .into_any()
}
