//! Questions about a stored trace, and the list of passes.

mod folds;
mod text;

use super::{ApiError, App, records::finished};
use crate::{
    export::{archive, opt_command},
    traces::Record,
};
use axum::{
    Extension, Json, Router,
    extract::{Path, Query, State, rejection::QueryRejection},
    http::{StatusCode, header},
    response::IntoResponse,
    routing::get,
};
use lowerdeck_api::{
    Candidates, Folds, Input, Language, Occurrences, OptCommand, PassList, Provenance, StepIndex,
    StepKind,
};
use lowerdeck_compiler::Lineage;
use lowerdeck_worker::Found;
use moka::sync::Cache;
use serde::Deserialize;
use std::sync::Arc;
use tokio::{
    sync::OnceCell,
    task::{block_in_place, spawn_blocking},
};

/// Each is worked out once, however many ask for it at a time.
struct Answers {
    passes: OnceCell<PassList>,
    lineages: Cache<String, Arc<OnceCell<Lineage>>>,
    candidates: Cache<(String, StepIndex), Arc<OnceCell<Candidates>>>,
}

impl Answers {
    async fn passes(&self, app: &App) -> Result<&PassList, ApiError> {
        let failed =
            || ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "no job could list the passes");
        self.passes.get_or_try_init(async || app.pool.passes().await?.ok_or_else(failed)).await
    }

    async fn lineage(
        &self,
        app: &App,
        id: String,
        record: &Record,
    ) -> Result<Arc<OnceCell<Lineage>>, ApiError> {
        let cell = self.lineages.get_with(id, Arc::default);
        let follow =
            async || app.pool.lineage(&record.request, &record.trace).await?.ok_or_else(lost);
        cell.get_or_try_init(follow).await?;
        Ok(cell)
    }
}

fn lost() -> ApiError {
    unanswerable("the ops cannot be followed: the lowering could not be done again")
}

/// Under `/api/v1`.
pub fn routes() -> Router<App> {
    let answers = Answers { passes: OnceCell::new(), lineages: recent(16), candidates: recent(64) };
    Router::new()
        .route("/passes", get(passes))
        .route("/traces/{id}/find", get(occurrences))
        .route("/traces/{id}/archive", get(download))
        .route("/traces/{id}/command", get(command))
        .route("/traces/{id}/steps/{n}/provenance", get(provenance))
        .route("/traces/{id}/steps/{n}/candidates", get(candidates))
        .route("/traces/{id}/steps/{n}/folds", get(folded))
        .layer(Extension(Arc::new(answers)))
}

fn recent<K, V>(entries: u64) -> Cache<K, V>
where
    K: std::hash::Hash + Eq + Send + Sync + 'static,
    V: Clone + Send + Sync + 'static,
{
    Cache::builder()
        .max_capacity(entries)
        .eviction_policy(moka::policy::EvictionPolicy::lru())
        .build()
}

fn unanswerable(why: &str) -> ApiError {
    ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, why)
}

fn parameters<T>(query: Result<Query<T>, QueryRejection>) -> Result<T, ApiError> {
    query.map(|Query(it)| it).map_err(|it| ApiError::new(StatusCode::BAD_REQUEST, it.body_text()))
}

async fn off_the_runtime<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, ApiError> {
    spawn_blocking(work).await.map_err(|it| ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, it))
}

/// A trace whose passes can be run again, and one of its steps.
async fn replayable(app: &App, id: &str, step: &str) -> Result<(Arc<Record>, StepIndex), ApiError> {
    let record = finished(app.clone(), id).await?;
    let steps = record.trace.steps.len();
    let step = step.parse().ok().filter(|&step| step < steps).ok_or_else(|| {
        ApiError::new(
            StatusCode::NOT_FOUND,
            format!("the trace has {steps} steps, numbered from 0"),
        )
    })?;
    if record.request.language == Language::Log {
        return Err(unanswerable("a log's passes ran in another compiler, and cannot be run here"));
    }
    // A link may be older than this server.
    if record.trace.toolchain != lowerdeck_llvm::version() {
        return Err(unanswerable("another release of MLIR made this trace; compile it again"));
    }
    Ok((record, step))
}

#[derive(Deserialize)]
struct Which {
    #[serde(default)]
    explained: bool,
}

async fn passes(
    State(app): State<App>,
    Extension(answers): Extension<Arc<Answers>>,
    query: Result<Query<Which>, QueryRejection>,
) -> Result<Json<PassList>, ApiError> {
    if parameters(query)?.explained {
        return Ok(Json(lowerdeck_compiler::explanations().clone()));
    }
    Ok(Json(answers.passes(&app).await?.clone()))
}

#[derive(Deserialize)]
struct AtLine {
    line: u32,
}

async fn provenance(
    State(app): State<App>,
    Extension(answers): Extension<Arc<Answers>>,
    Path((id, step)): Path<(String, String)>,
    query: Result<Query<AtLine>, QueryRejection>,
) -> Result<Json<Provenance>, ApiError> {
    let (line, (record, step)) = (parameters(query)?.line, replayable(&app, &id, &step).await?);
    let cell = answers.lineage(&app, id, &record).await?;
    let related = off_the_runtime(move || {
        let mut provenance = cell.get()?.of(step, line)?;
        text::name_ops(&mut provenance, &record.trace);
        Some(provenance)
    });
    related.await?.map(Json).ok_or_else(lost)
}

#[derive(Deserialize)]
struct ForShapes {
    /// `2x3,3`, where a scalar has the empty one.
    shapes: String,
}

async fn folded(
    State(app): State<App>,
    Extension(answers): Extension<Arc<Answers>>,
    Path((id, step)): Path<(String, String)>,
    query: Result<Query<ForShapes>, QueryRejection>,
) -> Result<Json<Folds>, ApiError> {
    let shapes = parameters(query)?.shapes;
    let shapes = shapes.split(',').map(Input::parse_shape).collect::<Result<Vec<_>, _>>();
    let shapes = shapes.map_err(|it| ApiError::new(StatusCode::BAD_REQUEST, it))?;
    let (record, step) = replayable(&app, &id, &step).await?;
    let Some((origin, seeds)) = folds::seeds(&record.trace, step, &shapes) else {
        return Ok(Json(Folds::default()));
    };
    let cell = answers.lineage(&app, id, &record).await?;
    off_the_runtime(move || {
        let text = record.trace.steps[step].text.as_deref().unwrap_or_default();
        let of = |(lines, label): (folds::Lines, &str)| {
            let heirs = cell.get().map(|it| it.heirs(origin, lines, step));
            folds::folds(text, &heirs.unwrap_or_default(), label)
        };
        let mut folds: Vec<_> = seeds.into_iter().flat_map(of).collect();
        folds.sort_by_key(|it| it.first);
        Json(Folds { folds })
    })
    .await
}

async fn candidates(
    State(app): State<App>,
    Extension(answers): Extension<Arc<Answers>>,
    Path((id, step)): Path<(String, String)>,
) -> Result<Json<Candidates>, ApiError> {
    let (record, step) = replayable(&app, &id, &step).await?;
    if record.trace.steps[step].kind > StepKind::Mlir {
        return Err(unanswerable("MLIR's passes run on MLIR, and this step is past it"));
    }
    if record.trace.steps[step].is_inside_a_script() {
        return Err(unanswerable("a pass cannot run between two ops of a transform script"));
    }
    let cell = answers.candidates.get_with((id, step), Arc::default);
    let seek = Box::pin(app.pool.candidates(&record.request, &record.trace, step));
    Ok(Json(Found::once(&cell, seek).await?))
}

#[derive(Deserialize)]
struct Wanted {
    text: String,
    #[serde(default)]
    word: bool,
}

async fn occurrences(
    State(app): State<App>,
    Path(id): Path<String>,
    query: Result<Query<Wanted>, QueryRejection>,
) -> Result<Json<Occurrences>, ApiError> {
    let (Wanted { text, word }, record) = (parameters(query)?, finished(app, &id).await?);
    if text.is_empty() {
        return Err(ApiError::new(StatusCode::BAD_REQUEST, "`text` is empty"));
    }
    off_the_runtime(move || Json(text::occurrences(&record.trace, &text, word))).await
}

async fn download(
    State(app): State<App>,
    Path(id): Path<String>,
) -> Result<impl IntoResponse, ApiError> {
    let record = finished(app, &id).await?;
    let zip = off_the_runtime(move || archive::zip(&record.request, &record.trace)).await?;
    let zip = zip.map_err(|error| ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, error))?;
    let name = (header::CONTENT_DISPOSITION, "attachment; filename=\"lowerdeck-steps.zip\"");
    Ok(([(header::CONTENT_TYPE, "application/zip"), name], zip))
}

async fn command(
    State(app): State<App>,
    Extension(answers): Extension<Arc<Answers>>,
    Path(id): Path<String>,
) -> Result<Json<OptCommand>, ApiError> {
    let record = finished(app.clone(), &id).await?;
    if record.request.language == Language::Log {
        return Err(unanswerable("a log's passes ran in another compiler, and have no command"));
    }
    let registry = answers.passes(&app).await?;
    Ok(Json(block_in_place(|| opt_command(&record.request, &record.trace, registry))))
}
