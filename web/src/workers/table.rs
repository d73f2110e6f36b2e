//! A row for each worker.

use leptos::prelude::*;
use lowerdeck_api::workers::{Worker, WorkerState};
use lowerdeck_model::units;

type Column = (&'static str, fn(&Worker) -> String);

const COLUMNS: [Column; 7] = [
    ("CPU", |it| format!("{}, {}", it.cpu, units::count(it.cores as usize, "core"))),
    ("GPU", |it| it.gpu.clone().unwrap_or("none".into())),
    ("MLIR", |it| it.toolchain.clone()),
    ("Toolchains", |it| it.tools.iter().map(|it| &*it.name).collect::<Vec<_>>().join(", ")),
    ("Lowerdeck", |it| it.version.clone()),
    ("Jobs now", |it| format!("{} of {}", it.busy, it.slots)),
    ("Jobs done", |it| it.jobs.to_string()),
];

pub fn table(workers: &[Worker]) -> AnyView {
    let heads = ["Name", "State"].into_iter().chain(COLUMNS.map(|(title, _)| title));
    let heads = heads.map(|title| view! { <th scope="col">{title}</th> }).collect_view();
    view! {
        <table aria-label="Workers">
            <thead><tr>{heads}</tr></thead>
            <tbody>{workers.iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

fn row(worker: &Worker) -> AnyView {
    let (class, state) = match worker.state {
        WorkerState::Ready => ("good", "ready"),
        WorkerState::Leaving => ("hint", "leaving"),
        WorkerState::Incompatible => ("fault", "of another release"),
    };
    // A phone has no row of heads, and puts the title beside each cell.
    let cells = COLUMNS.map(|(title, text)| view! { <td data-title=title>{text(worker)}</td> });
    view! {
        <tr>
            <th scope="row">{worker.name.clone()}</th>
            <td data-title="State" class=class>{state}</td>
            {Vec::from(cells)}
        </tr>
    }
    .into_any()
}
