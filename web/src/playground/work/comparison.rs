//! The baseline, A, beside the program in the editor, B.

use super::{Playground, compilation::Compilation};
use crate::{client, latest::Latest};
use futures::future::{join, try_join};
use leptos::prelude::*;
use lowerdeck_api::{Request, Run, StepKind, Times, Trace, agreement::Agreement};
use lowerdeck_listing::Syntax;
use lowerdeck_model::{playground::Action, trace::Compiled};
use std::sync::Arc;

pub type Texts = ([Arc<str>; 2], Syntax);

#[derive(Clone, Copy)]
pub struct Comparison {
    page: Playground,
    baseline: Compilation,
    /// Once both have come.
    pub traces: Memo<Option<[Arc<Compiled>; 2]>>,
    pub texts: RwSignal<Option<Result<Texts, String>>>,
    pub times: RwSignal<Option<Result<Times, String>>>,
    pub runs: RwSignal<Option<[Result<Run, String>; 2]>>,
    /// Of those runs, if both gave a result.
    pub agreement: RwSignal<Option<Result<Agreement, String>>>,
    /// B's median call over A's.
    pub run_ratio: RwSignal<Option<f64>>,
    pub is_running: RwSignal<bool>,
    running: Latest,
}

impl Comparison {
    pub fn start(page: Playground) -> Self {
        let baseline = Compilation::scoped();
        let request =
            Memo::new(move |_| Some(Arc::new(page.state.read().baseline.as_ref()?.request(None))));
        Effect::new(move || match request.get() {
            Some(request) => baseline.start(request, None, page.history.typed_last()),
            None => page.act(Action::StartComparing),
        });
        let traces = Memo::new(move |_| {
            let first =
                baseline.finished.get().filter(|it| Some(&it.request) == request.read().as_ref());
            Some([first?, page.current.get()?])
        });
        let (texts, times, runs, agreement, run_ratio, is_running) = Default::default();
        let running = Latest::scoped();
        let comparison = Self {
            page,
            baseline,
            traces,
            texts,
            times,
            runs,
            agreement,
            run_ratio,
            is_running,
            running,
        };

        let kind = Memo::new(move |_| page.state.read().panes.compared.unwrap_or(StepKind::Mlir));
        let fetching = Latest::scoped();
        Effect::new(move || {
            let (Some(traces), kind) = (traces.get(), kind.get()) else { return };
            fetching.start(async move { texts.set(Some(last_texts(&traces, kind).await)) });
        });
        let timing = Latest::scoped();
        Effect::new(move || {
            times.set(None);
            let Some([a, b]) = traces.get() else { return timing.cancel() };
            timing.start(async move {
                let answer = client::times([&a.trace.id, &b.trace.id]).await;
                times.set(Some(answer.map_err(|error| error.to_string())));
            });
        });
        let call = Memo::new(move |_| page.run_request());
        Effect::new(move || {
            _ = (traces.get(), call.get());
            comparison.stop();
            runs.set(None);
            agreement.set(None);
            page.execution.compared.set_value(Vec::new());
        });
        comparison
    }

    /// The first error of A, and that of B.
    pub fn errors(self) -> [Option<String>; 2] {
        [self.baseline, self.page.compilation].map(|compilation| {
            let diagnostics = compilation.diagnostics.read();
            diagnostics.iter().find(|it| it.is_error()).map(|it| it.message.clone())
        })
    }

    /// One after the other, so that neither slows the other, and with the same inputs.
    pub fn run(self) {
        let Some([first, _]) = self.traces.get_untracked() else { return };
        let second = untrack(|| self.page.run_request());
        let simulate = self.page.state.read_untracked().call.simulate;
        let first = second.clone().map(|Request { mut run, .. }| {
            // Two programs need not give their entries one name.
            let has = |name: &String| first.trace.functions.iter().any(|it| it.name == *name);
            if let Some(run) = &mut run {
                run.entry = run.entry.take().filter(has);
                run.simulate = simulate && first.trace.gpu.is_some();
            }
            let specialize =
                self.page.state.read_untracked().baseline.iter().any(|it| it.options.specialize);
            Request { run, specialize, ..Request::clone(&first.request) }
        });
        self.is_running.set(true);
        self.running.start(async move {
            let mut ran = Vec::new();
            let runs = [run(first, &mut ran).await, run(second, &mut ran).await];
            let (agreement, times) = match (&runs, &ran[..]) {
                ([Ok(_), Ok(_)], [(_, a), (_, b)]) => {
                    Some(join(client::agreement([a, b]), client::times([a, b])).await)
                }
                _ => None,
            }
            .unzip();
            self.run_ratio.set(times.and_then(|times| times.ok()?.run_ratio));
            self.runs.set(Some(runs));
            self.agreement.set(agreement.map(|it| it.map_err(|error| error.to_string())));
            self.page.execution.compared.set_value(ran);
            self.is_running.set(false);
        });
    }

    pub fn stop(self) {
        self.running.cancel();
        self.is_running.set(false);
    }
}

async fn run(
    request: Result<Request, String>,
    ran: &mut Vec<(Request, String)>,
) -> Result<Run, String> {
    let request = request?;
    let trace = client::compile(&request).await.map_err(|error| error.to_string())?;
    ran.push((request, trace.id));
    match trace.diagnostics.into_iter().find(|it| it.is_error()) {
        Some(error) => Err(error.message),
        None => trace.run.ok_or_else(|| "It was not run.".into()),
    }
}

async fn last_texts([a, b]: &[Arc<Compiled>; 2], kind: StepKind) -> Result<Texts, String> {
    let last = |name, trace: &Trace| {
        let index = trace.steps.iter().rposition(|step| step.kind == kind);
        index.ok_or_else(|| format!("{name} does not get this far."))
    };
    let (at_a, at_b) = (last("A", &a.trace)?, last("B", &b.trace)?);
    let both = try_join(client::text_of(&a.trace, at_a), client::text_of(&b.trace, at_b)).await;
    let texts = both.map_err(|error| error.to_string())?;
    Ok((texts.into(), a.syntax(at_a)))
}
