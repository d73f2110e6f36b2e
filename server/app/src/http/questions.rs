//! `bisect`, `compare`, `reduce` and `test`, each with a twin that streams how far it is.
//! If the client hangs up, the job under way ends and no other starts.

use super::{
    ApiError, App, answer,
    body::{Submitted, malformed},
    budget::Allowance,
    patient::Patient,
    records::finished,
};
use crate::export::bug_report;
use axum::{Extension, Json, Router, extract::State, response::Response, routing::post};
use futures_util::{StreamExt, stream};
use lowerdeck_api::{
    Request, StepKind, Trace,
    agreement::Tolerance,
    question::{Answer, Answered, Line, MadeTest, Question},
};
use lowerdeck_studies::{
    Runner,
    questions::{self, Conclusion, OnHeadway},
};
use serde_json::Value;
use std::sync::Arc;
use tokio::sync::mpsc;

/// A search holds a few copies of its request, and of the traces that it compares.
const COPIES: usize = 4;

#[derive(Clone, Copy)]
enum Verb {
    Bisect,
    Compare,
    Reduce,
    Test,
}

/// Under `/api/v1`.
pub fn routes() -> Router<App> {
    let verbs = [
        ("bisect", Verb::Bisect),
        ("compare", Verb::Compare),
        ("reduce", Verb::Reduce),
        ("test", Verb::Test),
    ];
    let add = |routes: Router<App>, (name, verb)| {
        let routes = routes.route(&format!("/{name}"), post(whole).layer(Extension(verb)));
        routes.route(&format!("/{name}/stream"), post(streamed).layer(Extension(verb)))
    };
    verbs.into_iter().fold(Router::new().route("/make-test", post(make_test)), add)
}

/// A question that has been found sound.
struct Asked {
    request: Request,
    other: Option<Request>,
    tolerance: Tolerance,
    if_changed: bool,
}

impl Asked {
    async fn read(app: &App, allowance: &Allowance, question: Question) -> Result<Self, ApiError> {
        let Question { request, trace, other, rtol, atol, if_changed, .. } = question;
        let request = match (request, trace) {
            (Some(request), None) => request,
            (None, Some(id)) => Request::clone(&finished(app.clone(), &id).await?.request),
            _ => return Err(malformed("give either `request` or `trace`")),
        };
        other.iter().chain([&request]).try_for_each(Request::check).map_err(malformed)?;
        allowance.resize(COPIES * (request.size() + other.as_ref().map_or(0, Request::size)))?;
        Ok(Self {
            request,
            other,
            tolerance: Tolerance::new(rtol, atol).map_err(malformed)?,
            if_changed,
        })
    }

    async fn conclude(
        self,
        verb: Verb,
        app: &App,
        tell: OnHeadway<'_>,
    ) -> Result<Conclusion<Answer>, ApiError> {
        let (Self { request, other, tolerance, if_changed }, runner) = (self, &Patient(app));
        let (answer, shown) = match (verb, other) {
            (Verb::Compare, Some(other)) => {
                let it = questions::compare([request, other], tolerance, runner, tell).await?;
                (Answer::Compare(it.answer.into()), it.shown)
            }
            (Verb::Compare, None) | (_, Some(_)) => {
                return Err(malformed("`compare`, and no other, takes `other`"));
            }
            (Verb::Bisect, _) => {
                let it = questions::bisect(&request, tolerance, if_changed, runner, tell).await?;
                (Answer::Bisect(it.answer.into()), it.shown)
            }
            (Verb::Reduce, _) => {
                let mut it = questions::reduce(&request, tolerance, runner, tell).await?;
                let registry = app.pool.passes().await?.unwrap_or_default();
                it.answer.report = bug_report(&it.answer, &it.shown[0].1, &registry);
                (Answer::Reduce(it.answer.into()), it.shown)
            }
            (Verb::Test, _) => {
                let report = questions::test(&request, runner, tell).await?;
                // A test has its own commands, so its link shows the file alone.
                let shown = Request { until: Some(StepKind::Source), run: None, ..request };
                (Answer::Test(report.into()), vec![(shown.clone(), runner.probe(shown).await?)])
            }
        };
        Ok(Conclusion { answer, shown })
    }

    /// Stores the traces that go with the answer, so that they can be shared.
    async fn answer(
        self,
        verb: Verb,
        app: &App,
        allowance: &Allowance,
        tell: OnHeadway<'_>,
    ) -> Result<Answered<Value>, ApiError> {
        let Conclusion { mut answer, mut shown } = Box::pin(self.conclude(verb, app, tell)).await?;
        let mut store_last = |answer| {
            let ((request, trace), draft) = (shown.pop()?, app.traces.begin());
            let trace = Trace { id: draft.id(), answer, ..trace };
            draft.finish(Arc::new(request), &trace, allowance.clone());
            Some(trace.id)
        };
        if let Answer::Compare(comparison) = &mut answer {
            comparison.other_trace = store_last(None).unwrap_or_default();
        }
        let tagged = serde_json::to_value(answer).map_err(malformed)?;
        let answer = tagged.as_object().and_then(|it| it.values().next()).cloned();
        Ok(Answered {
            answer: answer.unwrap_or_default(),
            trace: store_last(Some(tagged)).unwrap_or_default(),
        })
    }
}

async fn whole(
    State(app): State<App>,
    Extension(verb): Extension<Verb>,
    Extension(allowance): Extension<Allowance>,
    Submitted(question): Submitted<Question>,
) -> Result<Json<Answered<Value>>, ApiError> {
    let asked = Asked::read(&app, &allowance, question).await?;
    Ok(Json(asked.answer(verb, &app, &allowance, &|_| ()).await?))
}

async fn streamed(
    State(app): State<App>,
    Extension(verb): Extension<Verb>,
    Extension(allowance): Extension<Allowance>,
    Submitted(question): Submitted<Question>,
) -> Result<Response, ApiError> {
    let asked = Asked::read(&app, &allowance, question).await?;
    let ((lines, mut receiver), of_body) = (mpsc::unbounded_channel(), allowance.clone());
    tokio::spawn(lowerdeck_worker::Client::current().scope(async move {
        let tell = |headway| drop(lines.send(Line::Headway(headway)));
        tokio::select! {
            ended = asked.answer(verb, &app, &allowance, &tell) => {
                drop(lines.send(ended.map_or_else(|it| Line::Error(it.message), Line::Done)));
            }
            () = lines.closed() => {}
        }
    }));
    Ok(answer::lines(stream::poll_fn(move |context| receiver.poll_recv(context)).boxed(), of_body))
}

async fn make_test(
    State(app): State<App>,
    Extension(allowance): Extension<Allowance>,
    Submitted(question): Submitted<Question>,
) -> Result<Json<MadeTest>, ApiError> {
    let step = question.step.ok_or_else(|| malformed("give the `step` to check"))?;
    let Asked { request, .. } = Asked::read(&app, &allowance, question).await?;
    Ok(Json(questions::make_test(&request, step, &Patient(&app)).await?))
}
