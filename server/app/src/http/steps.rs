//! Stored traces, and the text of their steps.

use super::{
    ApiError, App, answer,
    budget::Allowance,
    headers::CACHED,
    links,
    records::{find, finished},
};
use axum::{
    Extension,
    body::Bytes,
    extract::{Path, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use lowerdeck_api::StepIndex;
use lowerdeck_links::LinkId;
use std::sync::Arc;

pub async fn trace(
    State(app): State<App>,
    Extension(allowance): Extension<Allowance>,
    Path(id): Path<String>,
) -> Result<Response, ApiError> {
    let trace = finished(app, &id).await?.trace.clone().without_text();
    let size = trace.size();
    answer::json(trace, size, allowance)
}

pub async fn text(
    State(app): State<App>,
    allowance: Extension<Allowance>,
    Path((id, number)): Path<(String, String)>,
) -> Result<Response, ApiError> {
    if LinkId::parse(&id).is_some() {
        return links::text(State(app), allowance, Path((id, number))).await;
    }
    let index = number.parse().unwrap_or(StepIndex::MAX);
    let trace = &find(app, &id, Some(index)).await?.trace;
    let text = trace.steps.get(index).and_then(|step| step.text.clone());
    let text = text.ok_or_else(|| {
        ApiError::new(
            StatusCode::NOT_FOUND,
            format!("the trace has {} steps, numbered from 0", trace.steps.len()),
        )
    })?;
    let headers =
        [(header::CONTENT_TYPE, "text/plain; charset=utf-8"), (header::CACHE_CONTROL, CACHED)];
    Ok((headers, Bytes::from_owner(Arc::<[u8]>::from(text))).into_response())
}
