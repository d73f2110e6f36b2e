//! The routes. `docs/api.md` is their manual.

pub mod access;
mod agreement;
mod answer;
mod body;
mod budget;
mod compile;
mod error;
mod graphs;
mod headers;
mod inquiries;
mod lessons;
mod links;
mod metrics;
mod openapi;
mod page;
mod preview;
mod steps;
mod studies;
mod workers;

use crate::{
    browser::{self, Browser},
    lessons::Lessons,
    traces::TraceStore,
};
use access::Access;
use axum::{
    Json, Router,
    extract::DefaultBodyLimit,
    http::StatusCode,
    middleware::{from_fn, from_fn_with_state, map_response},
    routing::{get, post},
};
pub use budget::Budget;
pub use error::ApiError;
use lowerdeck_api::{KernelList, Request, Trace};
use lowerdeck_links::LinkStore;
use lowerdeck_studies::Runner;
use lowerdeck_worker::Pool;
pub use metrics::Metrics;
pub use page::has_page;
use std::{path::PathBuf, sync::Arc};
use tower_http::{
    CompressionLevel,
    compression::{CompressionLayer, DefaultPredicate, Predicate, predicate::NotForContentType},
    trace::{DefaultOnFailure, TraceLayer},
};
use tracing::Level;

#[derive(Clone)]
pub struct App {
    pub pool: Arc<Pool>,
    pub traces: Arc<TraceStore>,
    pub links: Arc<LinkStore>,
    pub browser: Browser,
    pub lessons: Arc<Lessons>,
    pub access: Arc<Access>,
    pub metrics: Arc<Metrics>,
    pub max_request_bytes: usize,
    pub budget: Arc<Budget>,
    /// Serves the page from here instead of from the binary.
    pub web_dir: Option<PathBuf>,
}

/// For the traces that the server needs itself, and does not store.
impl Runner for App {
    type Error = ApiError;

    async fn execute(&self, request: Request) -> Result<Trace, ApiError> {
        let (ticket, job) = (self.pool.admit(Arc::new(request))?, self.metrics.job());
        let trace = ticket.execute(&mut |_| ()).await?;
        job.finish(&trace);
        Ok(trace)
    }
}

pub fn router(app: App) -> Router {
    let api = Router::new()
        .route("/compile", post(compile::whole))
        .route("/compile/stream", post(compile::streamed))
        .route("/traces/{id}", get(steps::trace))
        .route("/traces/{id}/steps/{n}", get(steps::text))
        .route("/kernels", get(kernels))
        .route("/openapi.json", get(async || Json(openapi::document())))
        .merge(links::routes())
        .merge(inquiries::routes())
        .merge(agreement::routes())
        .merge(studies::routes())
        .merge(browser::routes())
        .merge(graphs::routes())
        .merge(lessons::routes())
        .merge(workers::routes())
        .method_not_allowed_fallback(async || {
            ApiError::new(StatusCode::METHOD_NOT_ALLOWED, "this route takes another method")
        });
    // A compressor would hold the stream's lines back.
    let compressible = DefaultPredicate::new().and(NotForContentType::const_new(answer::NDJSON));
    let routes = Router::new()
        .nest("/api/v1", api)
        .route("/healthz", get(async || "ok\n"))
        .route("/metrics", get(metrics::report))
        .merge(page::routes(app.web_dir.as_deref()))
        .route_layer(from_fn(metrics::name_route))
        .fallback(async || ApiError::new(StatusCode::NOT_FOUND, "there is no such route"))
        .layer(DefaultBodyLimit::disable())
        .with_state(app.clone());
    // A request meets these from the last to the first, and only then is routed.
    Router::new()
        .fallback_service(routes)
        .layer(from_fn_with_state(body::Bodies::new(app.max_request_bytes, app.budget), body::read))
        .layer(from_fn_with_state(app.access, access::guard))
        .layer(map_response(headers::add_defaults))
        .layer(from_fn_with_state(app.metrics, metrics::observe))
        .layer(
            CompressionLayer::new()
                .quality(CompressionLevel::Precise(2))
                .compress_when(compressible),
        )
        .layer(TraceLayer::new_for_http().on_failure(DefaultOnFailure::new().level(Level::WARN)))
}

async fn kernels() -> Json<KernelList> {
    Json(KernelList { kernels: lowerdeck_tensorflow::kernels::all().to_vec() })
}
