//! Makes links, and opens them.

use super::{ApiError, App, body, steps};
use crate::traces::Record;
use axum::{
    Json, Router,
    body::{Body, Bytes},
    extract::{Path, Query, State, rejection::QueryRejection},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use futures_util::{StreamExt, TryStreamExt, stream};
use lowerdeck_api::{
    Trace,
    link::{LinkAddress, NewLink, Note},
};
use lowerdeck_links::{Error, Frozen, LinkId};
use serde::Deserialize;
use tokio::{
    sync::Semaphore,
    task::{block_in_place, spawn_blocking},
};

/// Room for the most notes of the greatest length, with every character escaped.
const MAX_BODY: usize = Note::MAX_PER_LINK * Note::MAX_CHARACTERS * 13;

/// A trace that is being frozen or thawed is in memory whole, so only a few are at a time.
static FREEZING: Semaphore = Semaphore::const_new(4);
static THAWING: Semaphore = Semaphore::const_new(2);

/// Under `/api/v1`.
pub fn routes() -> Router<App> {
    Router::new()
        .route("/links", post(create))
        .route("/links/{id}", get(open))
        .route("/links/{id}/steps/{n}", get(text))
}

async fn create(
    State(app): State<App>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Json<LinkAddress>, ApiError> {
    if body.len() > MAX_BODY {
        let message = format!("a link's notes are over the limit of {} MiB", MAX_BODY >> 20);
        return Err(ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, message));
    }
    let turn = FREEZING.acquire().await;
    let NewLink { trace, notes } = body::parse(&body)?;
    let record = steps::finished(app.clone(), &trace).await?;
    check_notes(&notes, &record.trace).map_err(body::malformed)?;
    let freeze = move || Frozen::new(&record.request, &record.trace, &notes);
    let (link, texts) = spawn_blocking(freeze).await??;
    drop(turn);

    let id = link.id.to_string();
    if app.links.put(link, texts).await? {
        app.metrics.links_made.inc();
    }
    Ok(Json(LinkAddress { url: format!("{}s/{id}", app.access.site.root(&headers)), id }))
}

fn check_notes(notes: &[Note], trace: &Trace) -> Result<(), String> {
    if notes.len() > Note::MAX_PER_LINK {
        return Err(format!("a link has at most {} notes", Note::MAX_PER_LINK));
    }
    notes.iter().zip(1..).try_for_each(|(note, number)| {
        note.check(trace).map_err(|cause| format!("note {number}: {cause}"))
    })
}

pub async fn find(app: &App, id: &str) -> Result<Frozen, ApiError> {
    let link = match LinkId::parse(id) {
        Some(id) => app.links.get(&id).await?,
        None => None,
    };
    link.ok_or_else(|| {
        let message = "there is no such link; its address may be cut short, or it was deleted";
        ApiError::new(StatusCode::NOT_FOUND, message)
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    inline_text: bool,
}

async fn open(
    State(app): State<App>,
    Path(id): Path<String>,
    options: Result<Query<Options>, QueryRejection>,
) -> Result<impl IntoResponse, ApiError> {
    let options = options.map_err(|_| body::malformed("`inline_text` is true or false"))?;
    let link = find(&app, &id).await?;
    let mut answer = block_in_place(|| app.links.answer(&link, options.inline_text))?.boxed();
    // The first piece comes with the source, so up to there a failure still gets its status.
    let first = answer.try_next().await?;
    let answer = stream::iter(first.map(Ok)).chain(answer);
    let headers =
        [(header::CONTENT_TYPE, "application/json"), (header::CACHE_CONTROL, "private, no-cache")];
    Ok((headers, Body::from_stream(answer)))
}

pub async fn text(
    State(app): State<App>,
    Path((id, number)): Path<(String, String)>,
) -> Result<Response, ApiError> {
    let text = match LinkId::parse(&id).zip(number.parse().ok()) {
        Some((id, step)) => app.links.step(&id, step).await?,
        None => None,
    };
    let Some(text) = text else {
        find(&app, &id).await?;
        let message = "the link has no such step; steps are numbered from 0";
        return Err(ApiError::new(StatusCode::NOT_FOUND, message));
    };
    let headers = [
        (header::CONTENT_TYPE, "text/plain; charset=utf-8"),
        (header::CACHE_CONTROL, steps::CACHED),
    ];
    Ok((headers, Body::from_stream(stream::iter(text.chunks()?))).into_response())
}

/// A link in today's types, for the routes that work on a trace.
pub async fn record(app: &App, id: &str) -> Result<Record, ApiError> {
    let _turn = THAWING.acquire().await;
    let link = find(app, id).await?;
    let json: String = app.links.answer(&link, false)?.try_collect().await?;
    let mut record: Record = serde_json::from_str(&json).map_err(|_| Error::Newer)?;
    let mut before = None;
    for (index, step) in record.trace.steps.iter_mut().enumerate() {
        if step.changed || before.is_none() {
            let text = app.links.step(&link.id, index).await?;
            let text = text.ok_or(Error::Deleted)?;
            before = Some(spawn_blocking(move || text.unpack()).await??.into());
        }
        step.text.clone_from(&before);
    }
    Ok(record)
}
