//! The baseline, A, beside the program in the editor, B.

use super::{Playground, asking::Asking, compilation::Compilation};
use crate::{client, latest::Latest};
use futures::future::try_join;
use leptos::prelude::*;
use lowerdeck_api::{
    Request, StepKind, Times, Trace,
    question::{self, Question},
};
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
    pub asking: Asking<question::Comparison>,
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
        let (texts, times, asking) = (RwSignal::default(), RwSignal::default(), Asking::scoped());
        let comparison = Self { page, baseline, traces, texts, times, asking };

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
            asking.stop();
            asking.ended.set(None);
        });
        // A link is made of the runs that were compared.
        Effect::new(move || {
            let ran = asking.ended.get().and_then(|(Question { request, other, .. }, ended)| {
                let ended = ended.ok()?;
                Some(vec![
                    (request?, ended.answer.other_trace.clone()),
                    (other?, ended.trace.clone()),
                ])
            });
            page.execution.compared.set_value(ran.unwrap_or_default());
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

    pub fn run(self) {
        let Some([first, _]) = self.traces.get_untracked() else { return };
        let second = match untrack(|| self.page.run_request()) {
            Ok(request) => request,
            Err(cause) => return self.asking.ended.set(Some((Question::default(), Err(cause)))),
        };
        // Two programs need not give their entries one name.
        let mut run = second.run.clone().unwrap_or_default();
        run.entry.take_if(|name| first.trace.called(Some(name)).is_none());
        let specialize =
            self.page.state.read_untracked().baseline.iter().any(|it| it.options.specialize);
        let request = Request { run: Some(run), specialize, ..Request::clone(&first.request) };
        self.asking.start(
            "compare",
            Question { request: Some(request), other: Some(second), ..Question::default() },
            0,
        );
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
