//! Makes links, and opens them.

use super::{ApiError, App, answer, body, budget::Allowance, headers::CACHED, records};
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
    link::{Deleted, KeptElements, LinkAddress, LinkKey, NewLink, Note},
};
use lowerdeck_links::{Frozen, LinkId, Text};
use lowerdeck_studies::{Side, recover};
use serde::Deserialize;
use tokio::{
    sync::Semaphore,
    task::{block_in_place, spawn_blocking},
};

/// Room for the most notes of the greatest length, with every character escaped.
const MAX_BODY: usize = Note::MAX_PER_LINK * Note::MAX_CHARACTERS * 13;

/// A trace that is being frozen is in memory whole, so only a few are at a time.
static FREEZING: Semaphore = Semaphore::const_new(4);

/// Under `/api/v1`.
pub fn routes() -> Router<App> {
    Router::new()
        .route("/links", post(create))
        .route("/links/{id}", get(open))
        .route("/links/{id}/delete", post(delete))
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
    let record = records::finished(app.clone(), &trace).await?;
    check_notes(&notes, &record.trace)?;
    let trace = with_elements(&app, &record).await?;
    // Compressed, the JSON of random floats takes about twice their bytes.
    allowance.grow(2 * record.size_of_tensors())?;
    let freeze = move || Frozen::new(&record.request, &trace, &notes);
    let (link, texts) = spawn_blocking(freeze).await??;
    drop(turn);

    let (id, key) = (link.id.to_string(), uuid::Uuid::new_v4().simple().to_string());
    // Any reader can make the same link again, so only the first maker has a key.
    let key = app.links.put(link, texts, &key).await?.then_some(key);
    key.iter().for_each(|_| app.metrics.links_made.inc());
    Ok(Json(LinkAddress { url: format!("{}s/{id}", app.access.site.root(&headers)), id, key }))
}

async fn delete(
    State(app): State<App>,
    Path(id): Path<String>,
    body::Submitted(LinkKey { key }): body::Submitted<LinkKey>,
) -> Result<Json<Deleted>, ApiError> {
    let id = records::link(&app, &id).await?.id;
    if !app.links.has_key(&id, &key).await? {
        return Err(ApiError::new(
            StatusCode::FORBIDDEN,
            "that is not the key that this link was made with",
        ));
    }
    app.links.delete(&id).await?;
    Ok(Json(Deleted { id: id.to_string() }))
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

fn check_notes(notes: &[Note], trace: &Trace) -> Result<(), ApiError> {
    if notes.len() > Note::MAX_PER_LINK {
        return Err(body::malformed(format!("a link has at most {} notes", Note::MAX_PER_LINK)));
    }
    notes.iter().zip(1..).try_for_each(|(note, number)| {
        note.check(trace).map_err(|cause| body::malformed(format!("note {number}: {cause}")))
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
    let link = records::link(&app, &id).await?;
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
        records::link(&app, &id).await?;
        let message = "the link has no such step; steps are numbered from 0";
        return Err(ApiError::new(StatusCode::NOT_FOUND, message));
    };
    let headers =
        [(header::CONTENT_TYPE, "text/plain; charset=utf-8"), (header::CACHE_CONTROL, CACHED)];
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
    let Some(json) = app.links.elements(&records::link(&app, &id).await?.id).await? else {
        return Ok(Json(KeptElements::default()).into_response());
    };
    let body = unpacked(json, allowance)?;
    Ok(([(header::CONTENT_TYPE, "application/json")], body).into_response())
}
