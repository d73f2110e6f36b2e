//! Asks for the list again and again, and sums it up.

use super::table;
use crate::{
    client::Call,
    controls::sentence,
    latest::Latest,
    site::{self, Header},
};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use lowerdeck_api::{
    Target,
    workers::{Worker, WorkerList, WorkerState},
};
use lowerdeck_model::units;

const REFRESH_MS: u32 = 2000;

#[component]
pub fn WorkersPage() -> impl IntoView {
    site::set_title("Workers");
    let latest = RwSignal::new(None);
    Latest::scoped().start(async move {
        loop {
            let list = async { Call::get("workers").await?.json::<WorkerList>().await }.await;
            latest.set(Some(list.map_err(|error| error.to_string())));
            TimeoutFuture::new(REFRESH_MS).await;
        }
    });
    // A memo, so that an answer like the last leaves a selection and a screen reader alone.
    let answer = Memo::new(move |_| latest.get());
    let body = move || {
        Some(match answer.get()? {
            Ok(list) => overview(&list),
            Err(cause) => fault(&cause),
        })
    };
    view! {
        <Header />
        <main class="workers"><h2>"Workers"</h2>{body}</main>
    }
}

fn fault(cause: &str) -> AnyView {
    view! { <p class="fault" role="alert">{sentence(cause)}</p> }.into_any()
}

fn overview(list: &WorkerList) -> AnyView {
    let ready: Vec<_> = list.workers.iter().filter(|it| it.state == WorkerState::Ready).collect();
    let gpu = match ready.iter().any(|it| it.target == Target::Gpu) {
        true => "GPU kernels run on a card.",
        false => "GPU kernels compile, and with no card to run on they can be simulated.",
    };
    let summary = match (list.nats, &ready[..]) {
        (true, []) => "No worker is ready, so nothing can be compiled.".into(),
        (true, _) => format!("{} {gpu}", capacity(&ready)),
        (false, _) => format!("This server runs its own jobs. {gpu}"),
    };
    let has_unused = list.workers.iter().any(|it| it.state == WorkerState::Incompatible);
    let unused = "A worker gets jobs only if it has the server's releases of Lowerdeck and MLIR.";
    let advice = match list.nats {
        true => "To add a machine, run this on it, with the server's NATS address:",
        false => "To use other machines, start the server with --nats URL, and run this on each:",
    };
    view! {
        {list.problem.as_deref().map(fault)}
        <p>{summary}</p>
        {(!list.workers.is_empty()).then(|| table::table(&list.workers))}
        {has_unused.then(|| view! { <p class="hint">{unused}</p> })}
        <p class="hint">{advice}</p>
        <pre>"lowerdeck worker --nats URL [--target gpu]"</pre>
    }
    .into_any()
}

fn capacity(ready: &[&Worker]) -> String {
    let slots = ready.iter().map(|worker| worker.slots as usize).sum();
    let (workers, jobs) = (units::count(ready.len(), "worker"), units::count(slots, "job"));
    format!("{workers} ready, with room for {jobs} at once.")
}
