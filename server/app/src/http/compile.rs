//! `POST /api/v1/compile`, and its streaming twin.

use super::{ApiError, App};
use crate::traces::Draft;
use axum::{
    Json,
    body::{Body, Bytes},
    extract::{FromRequest, State},
    http::{StatusCode, header},
    response::IntoResponse,
};
use futures_util::StreamExt;
use lowerdeck_api::{Diagnostic, Progress, Request, Status, Step, Trace};
use std::sync::Arc;
use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;

pub const NDJSON: &str = "application/x-ndjson";

/// The body as a request, whatever content type it was sent with.
pub struct Submitted(Arc<Request>);

impl FromRequest<App> for Submitted {
    type Rejection = ApiError;

    async fn from_request(http: axum::extract::Request, app: &App) -> Result<Self, ApiError> {
        let body =
            Bytes::from_request(http, app).await.map_err(|refused| match refused.status() {
                status @ StatusCode::PAYLOAD_TOO_LARGE => ApiError::new(
                    status,
                    format!(
                        "the request is over the size limit of {} MiB",
                        app.max_request_bytes >> 20
                    ),
                ),
                status => ApiError::new(status, refused.body_text()),
            })?;
        let malformed =
            |error: &dyn std::fmt::Display| ApiError::new(StatusCode::BAD_REQUEST, error);
        let (text, ..) = encoding_rs::UTF_8.decode(&body);
        if !text.trim_start().starts_with('{') {
            return Err(malformed(&"the body must be a JSON object"));
        }
        let mut json = serde_json::Deserializer::from_str(&text);
        let request =
            serde_path_to_error::deserialize(&mut json).map_err(|error| malformed(&error))?;
        json.end().map_err(|error| malformed(&error))?;
        Ok(Self(Arc::new(request)))
    }
}

/// If the client hangs up, axum drops this future, and that ends the job.
pub async fn whole(
    State(app): State<App>,
    Submitted(request): Submitted,
) -> Result<Json<Trace>, ApiError> {
    let trace = app.pool.admit(Arc::clone(&request))?.execute(&mut |_| ()).await?;
    Ok(Json(publish(trace, app.traces.begin(), request)))
}

pub async fn streamed(
    State(app): State<App>,
    Submitted(request): Submitted,
) -> Result<impl IntoResponse, ApiError> {
    let (ticket, draft) = (app.pool.admit(Arc::clone(&request))?, app.traces.begin());
    // The limit on a trace's size bounds what can pile up here.
    let (lines, receiver) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        let send = |progress| drop(lines.send(progress));
        send(Progress::Started { id: draft.id() });
        let mut on_step = |step: &Step| {
            draft.add(step);
            let text = step.text.clone().filter(|_| request.inline_text);
            send(Progress::Step(Step { text, ..step.clone() }));
        };
        let executed = tokio::select! {
            executed = ticket.execute(&mut on_step) => executed,
            () = lines.closed() => return,
        };
        // The status line has gone out, so a failure of the pool must travel as a trace.
        let trace = executed.unwrap_or_else(|error| Trace {
            status: Status::Error,
            diagnostics: vec![Diagnostic::error(error.to_string())],
            ..Trace::default()
        });
        send(Progress::Done(Box::new(publish(trace, draft, request))));
    });
    let line = |progress| serde_json::to_string(&progress).map(|json| json + "\n");
    let body = Body::from_stream(UnboundedReceiverStream::new(receiver).map(line));
    Ok(([(header::CONTENT_TYPE, NDJSON)], body))
}

/// Stores a trace under its id, and gives it as the client should see it.
fn publish(mut trace: Trace, draft: Draft, request: Arc<Request>) -> Trace {
    trace.id = draft.id();
    let inline_text = request.inline_text;
    if !draft.finish(request, &trace) {
        let warning = "The server's trace store is full, so this id may not resolve. \
                       The steps carry their text.";
        trace.diagnostics.push(Diagnostic::warning(warning));
        return trace;
    }
    if inline_text { trace } else { trace.without_text() }
}
