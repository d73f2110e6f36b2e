//! Reads requests' bodies, within a limit for each and a budget of memory for all.

use super::ApiError;
use axum::{
    body::{Body, BodyDataStream, Bytes, HttpBody},
    extract::{Request, State},
    http::StatusCode,
    middleware::Next,
    response::Response,
};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use std::{fmt::Display, sync::Arc, time::Duration};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

/// So much of a body is outside the budget, so that large requests never keep ordinary ones out.
const FREE_BYTES: usize = 256 << 10;
/// How long a client may take to send a body, and how long it may pause.
const SENDING: Duration = Duration::from_secs(600);
const PAUSE: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Bodies {
    max_bytes: usize,
    /// A permit is a byte.
    budget: Arc<Semaphore>,
}

/// A body's part of the budget. It goes with the request until that has its answer.
#[derive(Clone, Default)]
pub struct Allowance {
    _permits: Arc<Vec<OwnedSemaphorePermit>>,
}

impl Bodies {
    pub fn new(max_bytes: usize) -> Self {
        Self { max_bytes, budget: Arc::new(Semaphore::new(2 * max_bytes)) }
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
        let (mut bytes, mut permits, mut covered) = (Vec::new(), Vec::new(), FREE_BYTES);
        while let Some(chunk) = timeout(PAUSE, chunks.next()).await.map_err(too_slow)? {
            let chunk = chunk.map_err(malformed)?;
            self.check_size((bytes.len() + chunk.len()) as u64)?;
            while covered < bytes.len() + chunk.len() {
                let permit = Arc::clone(&self.budget).try_acquire_many_owned(FREE_BYTES as u32);
                permits.push(permit.map_err(|_| {
                    let message = "other large requests are at work; try again in a moment";
                    ApiError::new(StatusCode::SERVICE_UNAVAILABLE, message).retry_after(2)
                })?);
                covered += FREE_BYTES;
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok((bytes.into(), Allowance { _permits: Arc::new(permits) }))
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
    let response = next.run(Request::from_parts(parts, Body::from(bytes))).await;
    drop(allowance);
    Ok(response)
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

/// A JSON object, whatever content type it was sent with.
pub fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, ApiError> {
    let (text, ..) = encoding_rs::UTF_8.decode(body);
    if !text.trim_start().starts_with('{') {
        return Err(malformed("the body must be a JSON object"));
    }
    let mut json = serde_json::Deserializer::from_str(&text);
    let value = serde_path_to_error::deserialize(&mut json).map_err(malformed)?;
    json.end().map_err(malformed)?;
    Ok(value)
}
