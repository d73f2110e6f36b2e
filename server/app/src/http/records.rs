//! Finds what an id names: a stored trace, or a link.

use super::{ApiError, App};
use crate::traces::Record;
use axum::http::StatusCode;
use lowerdeck_api::{StepIndex, link::KeptElements};
use lowerdeck_links::{Error, Frozen, LinkId};
use std::sync::Arc;
use tokio::{
    sync::Semaphore,
    task::{block_in_place, spawn_blocking},
};

/// A link that is being thawed is in memory whole, so only a few are at a time.
static THAWING: Semaphore = Semaphore::const_new(2);

/// With the text of one step, or of all. The id is a trace's or a link's.
pub async fn find(app: App, id: &str, step: Option<StepIndex>) -> Result<Arc<Record>, ApiError> {
    if LinkId::parse(id).is_some() {
        return thawed(&app, id).await.map(Arc::new);
    }
    let id =
        id.parse().map_err(|_| ApiError::new(StatusCode::NOT_FOUND, "that is not a trace's id"))?;
    let found = app.traces.find(id, step).await.map_err(|error| {
        let message = format!("another server has this trace, and {error}; try again in a moment");
        ApiError::new(StatusCode::SERVICE_UNAVAILABLE, message)
    })?;
    found.ok_or_else(|| ApiError::new(StatusCode::GONE, "the trace has expired; compile again"))
}

pub async fn finished(app: App, id: &str) -> Result<Arc<Record>, ApiError> {
    let record = find(app, id, None).await?;
    if !record.is_finished() {
        return Err(ApiError::new(StatusCode::CONFLICT, "the trace is not finished yet"));
    }
    Ok(record)
}

pub async fn link(app: &App, id: &str) -> Result<Frozen, ApiError> {
    let link = match LinkId::parse(id) {
        Some(id) => app.links.get(&id).await?,
        None => None,
    };
    link.ok_or_else(|| {
        let message = "there is no such link; its address may be cut short, or it was deleted";
        ApiError::new(StatusCode::NOT_FOUND, message)
    })
}

/// A link in today's types, for the routes that work on a trace.
async fn thawed(app: &App, id: &str) -> Result<Record, ApiError> {
    let _turn = THAWING.acquire().await;
    let link = link(app, id).await?;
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
