//! The routes. `docs/api.md` is their manual.

mod compile;
mod error;
mod inquiries;
mod page;
mod steps;

use crate::{
    browser::{self, Browser},
    traces::TraceStore,
};
use axum::{
    Json, Router,
    extract::DefaultBodyLimit,
    http::{HeaderValue, StatusCode, header},
    routing::{get, post},
};
pub use error::ApiError;
use lowerdeck_api::KernelList;
use lowerdeck_worker::Pool;
use std::{path::PathBuf, sync::Arc};
use tower_http::{
    CompressionLevel,
    compression::{CompressionLayer, DefaultPredicate, Predicate, predicate::NotForContentType},
    set_header::SetResponseHeaderLayer,
    trace::{DefaultOnFailure, TraceLayer},
};
use tracing::Level;

#[derive(Clone)]
pub struct App {
    pub pool: Arc<Pool>,
    pub traces: Arc<TraceStore>,
    pub browser: Browser,
    pub max_request_bytes: usize,
    /// Serves the page from here instead of from the binary.
    pub web_dir: Option<PathBuf>,
}

pub fn router(app: App) -> Router {
    let api = Router::new()
        .route("/compile", post(compile::whole))
        .route("/compile/stream", post(compile::streamed))
        .route("/traces/{id}", get(steps::trace))
        .route("/traces/{id}/steps/{n}", get(steps::text))
        .route("/kernels", get(kernels))
        .merge(inquiries::routes())
        .merge(browser::routes())
        .method_not_allowed_fallback(async || {
            ApiError::new(StatusCode::METHOD_NOT_ALLOWED, "this route takes another method")
        });
    // A compressor would hold the stream's lines back.
    let compressible = DefaultPredicate::new().and(NotForContentType::const_new(compile::NDJSON));
    let header =
        |name, value| SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value));
    Router::new()
        .nest("/api/v1", api)
        .route("/healthz", get(async || "ok\n"))
        .merge(page::routes(app.web_dir.as_deref()))
        .fallback(async || ApiError::new(StatusCode::NOT_FOUND, "there is no such route"))
        .layer(DefaultBodyLimit::max(app.max_request_bytes))
        .layer(header(header::CACHE_CONTROL, "no-cache"))
        .layer(header(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .layer(
            CompressionLayer::new()
                .quality(CompressionLevel::Precise(2))
                .compress_when(compressible),
        )
        .layer(TraceLayer::new_for_http().on_failure(DefaultOnFailure::new().level(Level::WARN)))
        .with_state(app)
}

async fn kernels() -> Json<KernelList> {
    Json(KernelList { kernels: lowerdeck_compiler::kernels::all().to_vec() })
}
