//! Makes links, and opens them.

use super::{ApiError, App, answer, body, budget::Allowance, steps};
use crate::traces::Record;
use axum::{
    Extension, Json, Router,
    body::{Body, Bytes},
    extract::{Path, Query, State, rejection::QueryRejection},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use futures_util::{StreamExt, TryStreamExt, stream};
use lowerdeck_api::{
    Tensor, Trace, element_count,
    link::{KeptElements, LinkAddress, NewLink, Note},
};
use lowerdeck_links::{Error, Frozen, LinkId, Text};
use lowerdeck_studies::{Side, recover};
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
        .route("/links/{id}/elements", get(elements))
}

async fn create(
    State(app): State<App>,
    Extension(allowance): Extension<Allowance>,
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
    let trace = with_elements(&app, &record).await?;
    // Compressed, the JSON of random floats takes about twice their bytes.
    allowance.grow(2 * record.size_of_tensors())?;
    let freeze = move || Frozen::new(&record.request, &trace, &notes);
    let (link, texts) = spawn_blocking(freeze).await??;
    drop(turn);

    let id = link.id.to_string();
    if app.links.put(link, texts).await? {
        app.metrics.links_made.inc();
    }
    Ok(Json(LinkAddress { url: format!("{}s/{id}", app.access.site.root(&headers)), id }))
}

/// Only a recent trace still has the elements that it summarises. An older one is run again for
/// them, if a link has room for them.
async fn with_elements(app: &App, record: &Record) -> Result<Trace, ApiError> {
    let size = |tensor: &Tensor| {
        let count = element_count(&tensor.shape).filter(|_| !tensor.dtype.is_bytes())?;
        count.checked_mul(tensor.dtype.bytes() as u64).filter(|_| tensor.digest().is_some())
    };
    let has_room = |side: &Side<'_>| {
        let mut summarised = side.run.tensors().filter(|tensor| tensor.summary.is_some());
        summarised.try_fold(Tensor::MAX_KEPT, |room, it| room.checked_sub(size(it)?)).is_some()
    };
    let mut trace = record.trace.clone();
    if let Some(side) = Side::new("the trace", &record.request, &record.trace).filter(has_room) {
        trace.run = Some(recover(side, app).await?);
    }
    Ok(trace)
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
    Extension(allowance): Extension<Allowance>,
    Path(id): Path<String>,
    options: Result<Query<Options>, QueryRejection>,
) -> Result<impl IntoResponse, ApiError> {
    let options = options.map_err(|_| body::malformed("`inline_text` is true or false"))?;
    let link = find(&app, &id).await?;
    allowance.cover(app.links.size_of_answer(&link, options.inline_text).await?)?;
    let mut json = block_in_place(|| app.links.answer(&link, options.inline_text))?.boxed();
    // The first piece comes with the source, so up to there a failure still gets its status.
    let first = json.try_next().await?;
    let headers =
        [(header::CONTENT_TYPE, "application/json"), (header::CACHE_CONTROL, "private, no-cache")];
    Ok((headers, answer::counted(stream::iter(first.map(Ok)).chain(json), allowance)))
}

pub async fn text(
    State(app): State<App>,
    Extension(allowance): Extension<Allowance>,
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
    Ok((headers, unpacked(text, allowance)?).into_response())
}

fn unpacked(text: Text, allowance: Allowance) -> Result<Body, ApiError> {
    allowance.cover(text.size())?;
    Ok(answer::counted(stream::iter(text.chunks()?), allowance))
}

async fn elements(
    State(app): State<App>,
    Extension(allowance): Extension<Allowance>,
    Path(id): Path<String>,
) -> Result<Response, ApiError> {
    let Some(json) = app.links.elements(&find(&app, &id).await?.id).await? else {
        return Ok(Json(KeptElements::default()).into_response());
    };
    let body = unpacked(json, allowance)?;
    Ok(([(header::CONTENT_TYPE, "application/json")], body).into_response())
}

/// A link in today's types, for the routes that work on a trace.
pub async fn record(app: &App, id: &str) -> Result<Record, ApiError> {
    let _turn = THAWING.acquire().await;
    let link = find(app, id).await?;
    let mut record: Record = app.links.read(&link)?;
    if let Some(run) = &mut record.trace.run
        && let Some(json) = app.links.elements(&link.id).await?
    {
        block_in_place(|| {
            let kept = serde_json::from_str::<KeptElements>(&json.unpack()?);
            kept.map(|kept| kept.restore(run)).map_err(|_| Error::Newer)
        })?;
    }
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
