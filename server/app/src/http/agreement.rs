//! Holds one stored trace against another.

use super::{ApiError, App, body, budget::Allowance, records::finished};
use crate::traces::Record;
use axum::{
    Extension, Json, Router,
    extract::{Path, Query, State, rejection::QueryRejection},
    http::StatusCode,
    routing::get,
};
use lowerdeck_api::{
    Request, Tensor, Times, Trace,
    agreement::{Agreement, Changes, Tolerance},
};
use lowerdeck_studies::{Runner, Side, agreement_in_full};
use serde::Deserialize;
use std::sync::Arc;
use tokio::task::block_in_place;

/// Under `/api/v1`.
pub fn routes() -> Router<App> {
    Router::new()
        .route("/traces/{id}/agreement", get(agreement))
        .route("/traces/{id}/changes", get(changes))
        .route("/traces/{id}/times", get(times))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Asked {
    with: String,
    rtol: Option<f64>,
    atol: Option<f64>,
}

struct Pair {
    records: [Arc<Record>; 2],
    tolerance: Tolerance,
}

impl Pair {
    async fn find(
        app: &App,
        id: &str,
        query: Result<Query<Asked>, QueryRejection>,
    ) -> Result<Self, ApiError> {
        let Query(Asked { with, rtol, atol }) =
            query.map_err(|it| ApiError::new(StatusCode::BAD_REQUEST, it.body_text()))?;
        let tolerance = Tolerance::new(rtol, atol).map_err(body::malformed)?;
        let records = [finished(app.clone(), id).await?, finished(app.clone(), &with).await?];
        Ok(Self { records, tolerance })
    }

    /// `None` unless both ran.
    async fn agreement(
        &self,
        app: &App,
        allowance: &Allowance,
    ) -> Result<Option<Agreement>, ApiError> {
        let [a, b] = &self.records;
        let sides = Side::new("A", &a.request, &a.trace).zip(Side::new("B", &b.request, &b.trace));
        let Some(sides) = sides else { return Ok(None) };
        allowance.grow(a.size_of_tensors() + b.size_of_tensors())?;
        agreement_in_full(sides.into(), self.tolerance, &Counted(app, allowance)).await.map(Some)
    }
}

/// The tensors of each run that it makes count against the allowance.
struct Counted<'a>(&'a App, &'a Allowance);

impl Runner for Counted<'_> {
    type Error = ApiError;

    async fn execute(&self, request: Request) -> Result<Trace, ApiError> {
        let trace = self.0.execute(request).await?;
        let tensors = trace.run.iter().flat_map(|run| run.tensors());
        self.1.grow(tensors.map(Tensor::size).sum()).map(|()| trace)
    }
}

async fn agreement(
    State(app): State<App>,
    Extension(allowance): Extension<Allowance>,
    Path(id): Path<String>,
    query: Result<Query<Asked>, QueryRejection>,
) -> Result<Json<Agreement>, ApiError> {
    let agreement = Pair::find(&app, &id, query).await?.agreement(&app, &allowance).await?;
    agreement.map(Json).ok_or_else(|| {
        let message = "both traces must have run; `changes` compares those that did not";
        ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    })
}

async fn changes(
    State(app): State<App>,
    Extension(allowance): Extension<Allowance>,
    Path(id): Path<String>,
    query: Result<Query<Asked>, QueryRejection>,
) -> Result<Json<Changes>, ApiError> {
    let pair = Pair::find(&app, &id, query).await?;
    let traces = pair.records.each_ref().map(|record| &record.trace);
    let changes = block_in_place(|| lowerdeck_studies::changes(traces));
    Ok(Json(Changes { changes, agreement: pair.agreement(&app, &allowance).await? }))
}

async fn times(
    State(app): State<App>,
    Path(id): Path<String>,
    query: Result<Query<Asked>, QueryRejection>,
) -> Result<Json<Times>, ApiError> {
    let Pair { records, .. } = Pair::find(&app, &id, query).await?;
    Ok(Json(block_in_place(|| lowerdeck_studies::times(records.each_ref().map(|it| &it.trace)))))
}
