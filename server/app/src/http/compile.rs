//! `POST /api/v1/compile`, and its twins that stream steps and that take bytes.

use super::{ApiError, App, answer, body::Submitted, budget::Allowance, frames};
use crate::traces::Draft;
use axum::{Extension, body::Bytes, extract::State, http::HeaderMap, response::Response};
use futures_util::stream;
use lowerdeck_api::{
    CLIENT_HEADER, Diagnostic, Kind, Language, Progress, Request, Status, Step, Trace,
};
use lowerdeck_worker::{Client, Ticket};
use std::{sync::Arc, time::Duration};
use tokio::{sync::mpsc, time::sleep};

const BETWEEN_PLACES: Duration = Duration::from_millis(300);

/// If the client hangs up, axum drops this future, and that ends the job.
pub async fn whole(
    State(app): State<App>,
    Extension(allowance): Extension<Allowance>,
    Submitted(request): Submitted<Arc<Request>>,
) -> Result<Response, ApiError> {
    let trace = compile(&app, request, &allowance).await?;
    let size = trace.size();
    answer::json(trace, size, allowance)
}

/// As [`whole`], with the tensors as bytes.
pub async fn framed(
    State(app): State<App>,
    Extension(allowance): Extension<Allowance>,
    body: Bytes,
) -> Result<Response, ApiError> {
    let request = tokio::task::spawn_blocking(move || frames::request(body)).await??;
    let trace = compile(&app, Arc::new(request), &allowance).await?;
    Ok(answer::bytes(frames::of_trace(trace)?, allowance))
}

async fn compile(
    app: &App,
    request: Arc<Request>,
    allowance: &Allowance,
) -> Result<Trace, ApiError> {
    let (ticket, job) = (app.pool.admit(Arc::clone(&request))?, app.metrics.job());
    let trace = execute(ticket, &request, allowance, |_| ()).await?;
    job.finish(&trace);
    publish(trace, app.traces.begin(), request, allowance)
}

pub async fn streamed(
    State(app): State<App>,
    headers: HeaderMap,
    Extension(allowance): Extension<Allowance>,
    Submitted(request): Submitted<Arc<Request>>,
) -> Result<Response, ApiError> {
    let (ticket, draft) = (app.pool.admit(Arc::clone(&request))?, app.traces.begin());
    // The allowance covers what piles up here, and lasts as long as the body.
    let ((lines, mut receiver), of_body) = (mpsc::unbounded_channel(), allowance.clone());
    let (client, is_named) = (Client::current(), headers.contains_key(CLIENT_HEADER));
    tokio::spawn(client.clone().scope(async move {
        let (job, id) = (app.metrics.job(), draft.id());
        let send = |progress| drop(lines.send(progress));
        send(Progress::Started { id: id.clone() });
        let on_step = |step: &Step| {
            draft.add(step);
            let text = step.text.clone().filter(|_| request.inline_text);
            send(Progress::Step(Box::new(Step { text, ..step.clone() })));
        };
        let executed = tokio::select! {
                   executed = execute(ticket, &request, &allowance, on_step) => executed,
                   () = lines.closed() => return,
        () = tell_places(&client, send), if is_named => return,
               };
        // The status line has gone out, so a refusal must travel as a trace.
        let failed = |refusal: ApiError| Trace {
            id: id.clone(),
            status: Status::Error,
            diagnostics: vec![Diagnostic::error(Kind::Server, refusal.message)],
            ..Trace::default()
        };
        let trace = executed.unwrap_or_else(|it| Trace { steps: draft.steps(), ..failed(it) });
        job.finish(&trace);
        let trace = publish(trace, draft, request, &allowance).unwrap_or_else(failed);
        send(Progress::Done(Box::new(trace)));
    }));
    Ok(answer::lines(stream::poll_fn(move |context| receiver.poll_recv(context)), of_body))
}

/// Never ends.
async fn tell_places(client: &Client, send: impl Fn(Progress)) {
    let mut told = 0;
    loop {
        sleep(BETWEEN_PLACES).await;
        let place = client.place().unwrap_or(0);
        if std::mem::replace(&mut told, place) != place {
            send(Progress::Waiting { place });
        }
    }
}

/// Leaves the allowance with room for the request and its answer. A log's steps, and those that go
/// out with their text, count as they come, and the first that does not fit ends the job.
async fn execute(
    ticket: Ticket,
    request: &Request,
    allowance: &Allowance,
    mut on_step: impl FnMut(&Step) + Send,
) -> Result<Trace, ApiError> {
    let steps_count = request.inline_text || request.language == Language::Log;
    let (refuse, mut refusals) = mpsc::channel(1);
    let mut held = request.size();
    allowance.resize(held)?;
    let mut count = |step: &Step| {
        held += step.text.as_deref().filter(|_| steps_count && step.changed).map_or(0, str::len);
        match allowance.cover(held) {
            Ok(()) if refuse.capacity() > 0 => on_step(step),
            Ok(()) => {}
            Err(refusal) => drop(refuse.try_send(refusal)),
        }
    };
    let trace = tokio::select! {
        Some(refusal) = refusals.recv() => return Err(refusal),
        trace = ticket.execute(&mut count) => trace?,
    };
    if let Ok(refusal) = refusals.try_recv() {
        return Err(refusal);
    }
    let shown = if request.inline_text { trace.clone() } else { trace.clone().without_text() };
    allowance.resize(request.size() + shown.size())?;
    Ok(trace)
}

/// Stores a trace under its id, and gives it as the client should see it.
fn publish(
    mut trace: Trace,
    draft: Draft,
    request: Arc<Request>,
    allowance: &Allowance,
) -> Result<Trace, ApiError> {
    trace.id = draft.id();
    let inline_text = request.inline_text;
    if !draft.finish(request, &trace, allowance.clone()) {
        let warning = "The server's trace store is full, so this id may not resolve. \
                       The steps carry their text.";
        trace.diagnostics.push(Diagnostic::warning(Kind::Server, warning));
        return allowance.cover(trace.size()).map(|()| trace);
    }
    Ok(if inline_text { trace } else { trace.without_text() })
}
