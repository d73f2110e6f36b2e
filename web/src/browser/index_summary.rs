//! What the index holds, and the files that it could not read.

use crate::{client, index::fetch};
use leptos::prelude::*;
use lowerdeck_api::browser::{IndexProblem, IndexStatus, Place};
use lowerdeck_model::units;

#[component]
pub fn IndexSummary() -> impl IntoView {
    let status = fetch::start(client::get::<IndexStatus>("index".into()));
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
