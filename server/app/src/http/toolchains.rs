//! The `*-opt` programs that the workers offer.

use super::{ApiError, App};
use axum::{
    Json, Router,
    body::Bytes,
    extract::{Path, Query, State},
    routing::{get, post},
};
use lowerdeck_api::{PassList, ToolchainList};
use serde::Deserialize;

/// Under `/api/v1`.
pub fn routes() -> Router<App> {
    Router::new()
        .route("/toolchains", get(list))
        .route("/toolchains/{name}/passes", get(passes))
        .route("/bytecode/text", post(text))
}

async fn list(State(app): State<App>) -> Json<ToolchainList> {
    Json(ToolchainList { toolchains: app.pool.toolchains().await })
}

async fn passes(
    State(app): State<App>,
    Path(name): Path<String>,
) -> Result<Json<PassList>, ApiError> {
    Ok(Json(PassList { passes: app.pool.passes_of(&name).await?, ..PassList::default() }))
}

#[derive(Deserialize)]
struct Reader {
    toolchain: Option<String>,
}

async fn text(
    State(app): State<App>,
    Query(reader): Query<Reader>,
    file: Bytes,
) -> Result<String, ApiError> {
    Ok(app.pool.text_of(file, reader.toolchain.filter(|it| !it.is_empty())).await?)
}
