//! Reads requests' bodies, and counts them and their answers against the budget.

use super::{
    ApiError,
    budget::{Allowance, Budget, FREE_BYTES},
};
use crate::json::with_constants_quoted;
use axum::{
    body::{Body, BodyDataStream, Bytes, HttpBody, to_bytes},
    extract::{FromRequest, Request, State},
    http::StatusCode,
    middleware::Next,
    response::Response,
};
use futures_util::StreamExt;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::value::RawValue;
use std::{borrow::Cow, fmt::Display, sync::Arc, time::Duration};
use tokio::time::timeout;

/// How long a client may take to send a body, and how long it may pause.
const SENDING: Duration = Duration::from_secs(600);
const PAUSE: Duration = Duration::from_secs(30);
/// Parsed, a list of numbers may take a few times the room of its JSON. Only text may be larger.
pub const MAX_BESIDE_SOURCE: usize = 32 << 20;

#[derive(Clone)]
pub struct Bodies {
    max_bytes: usize,
    budget: Arc<Budget>,
}

impl Bodies {
    pub fn new(max_bytes: usize, budget: Arc<Budget>) -> Self {
        Self { max_bytes, budget }
    }

    fn check_size(&self, bytes: u64) -> Result<(), ApiError> {
        if bytes <= self.max_bytes as u64 {
            return Ok(());
        }
        let limit = self.max_bytes >> 20;
        let message = format!("the request is over the size limit of {limit} MiB (--max-request)");
        Err(ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, message))
    }

    /// Bytes are charged as they arrive, so that merely promising many holds nothing up.
    async fn collect(&self, chunks: &mut BodyDataStream) -> Result<(Bytes, Allowance), ApiError> {
        self.check_size(HttpBody::size_hint(chunks).lower())?;
        let (mut bytes, allowance) = (Vec::new(), self.budget.allowance());
        while let Some(chunk) = timeout(PAUSE, chunks.next()).await.map_err(too_slow)? {
            let chunk = chunk.map_err(malformed)?;
            self.check_size((bytes.len() + chunk.len()) as u64)?;
            allowance.cover(bytes.len() + chunk.len())?;
            bytes.extend_from_slice(&chunk);
        }
        Ok((bytes.into(), allowance))
    }
}

pub async fn read(
    State(bodies): State<Bodies>,
    request: Request,
    next: Next,
) -> Result<Response, ApiError> {
    let (mut parts, body) = request.into_parts();
    let mut chunks = body.into_data_stream();
    let collected = timeout(SENDING, bodies.collect(&mut chunks)).await.map_err(too_slow)?;
    let (bytes, allowance) = collected.inspect_err(|_| discard(chunks))?;
    parts.extensions.insert(allowance.clone());
    parts.extensions.insert(RoomBesideSource(MAX_BESIDE_SOURCE.max(bodies.max_bytes / 4)));
    // The page's own files are part of the binary.
    let is_api = parts.uri.path().starts_with("/api/");
    let response = next.run(Request::from_parts(parts, Body::from(bytes))).await;
    drop(allowance);
    // An answer of no known size is a stream, which keeps its request's allowance.
    if !is_api || response.size_hint().exact().is_none_or(|size| size <= FREE_BYTES as u64) {
        return Ok(response);
    }
    let (parts, whole) = response.into_parts();
    let whole = to_bytes(whole, usize::MAX).await;
    let whole = whole.map_err(|error| ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, error))?;
    Ok(Response::from_parts(parts, bodies.budget.charge(whole)?.into()))
}

/// Most clients send a whole body before they read, and would take a refusal for a broken pipe.
pub fn discard(mut chunks: BodyDataStream) {
    tokio::spawn(timeout(PAUSE, async move { while let Some(Ok(_)) = chunks.next().await {} }));
}

fn too_slow<E>(_: E) -> ApiError {
    ApiError::new(StatusCode::REQUEST_TIMEOUT, "the request's body took too long to arrive")
}

pub fn malformed(error: impl Display) -> ApiError {
    ApiError::new(StatusCode::BAD_REQUEST, error)
}

fn json_text(body: &[u8]) -> Cow<'_, str> {
    with_constants_quoted(encoding_rs::UTF_8.decode(body).0)
}

/// A JSON object, whatever content type it was sent with.
pub fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, ApiError> {
    let text = json_text(body);
    if !text.trim_start().starts_with('{') {
        return Err(malformed("the body must be a JSON object"));
    }
    let mut json = serde_json::Deserializer::from_str(&text);
    let value = serde_path_to_error::deserialize(&mut json).map_err(malformed)?;
    json.end().map_err(malformed)?;
    Ok(value)
}

/// A body that is a compile request, or has one as its `request`.
pub struct Submitted<T>(pub T);

#[derive(Clone, Copy)]
struct RoomBesideSource(usize);

impl<T: DeserializeOwned + Send + 'static, S: Send + Sync> FromRequest<S> for Submitted<T> {
    type Rejection = ApiError;

    async fn from_request(http: Request, state: &S) -> Result<Self, ApiError> {
        let room = http.extensions().get::<RoomBesideSource>();
        let limit = room.map_or(MAX_BESIDE_SOURCE, |room| room.0);
        let body = Bytes::from_request(http, state).await.map_err(malformed)?;
        let parse = move || check_inputs_size(&body, limit).and_then(|()| parse(&body));
        Ok(Self(tokio::task::spawn_blocking(parse).await??))
    }
}

pub fn check_inputs_size(body: &[u8], limit: usize) -> Result<(), ApiError> {
    #[derive(Deserialize)]
    struct Sourced<'a> {
        #[serde(borrow)]
        source: Option<&'a RawValue>,
        #[serde(borrow)]
        request: Option<Box<Sourced<'a>>>,
        #[serde(borrow)]
        other: Option<Box<Sourced<'a>>>,
    }
    if body.len() <= limit {
        return Ok(());
    }
    let text = json_text(body);
    let Sourced { source, request, other } = serde_json::from_str(&text).map_err(malformed)?;
    let inner = [request, other].into_iter().flatten().filter_map(|it| it.source);
    if text.len() - inner.chain(source).map(|it| it.get().len()).sum::<usize>() <= limit {
        return Ok(());
    }
    let message = format!(
        "the request's inputs are over the size limit of {} MiB (a quarter of --max-request); \
         give a `fill` in place of `data`",
        limit >> 20
    );
    Err(ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, message))
}
