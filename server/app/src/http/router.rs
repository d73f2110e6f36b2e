//! Which route is where, and what a request meets on its way there.

use super::{
    ApiError, App, access, agreement, answer, body, compile, examples, graphs, headers, inquiries,
    lessons, links, lookups, metrics, ods, openapi, page, preview, questions, steps, studies,
    toolchains, workers,
};
use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, State},
    http::StatusCode,
    middleware::{from_fn, from_fn_with_state, map_response},
    routing::{get, post},
};
use lowerdeck_api::KernelList;
use tower_http::{
    CompressionLevel,
    compression::{CompressionLayer, DefaultPredicate, Predicate, predicate::NotForContentType},
    trace::{DefaultOnFailure, TraceLayer},
};
use tracing::Level;

pub fn router(app: App) -> Router {
    let api = Router::new()
        .route("/compile", post(compile::whole))
        .route("/compile/stream", post(compile::streamed))
        .route("/compile/bytes", post(compile::framed))
        .route("/traces/{id}", get(steps::trace))
        .route("/traces/{id}/steps/{n}", get(steps::text))
        .route("/kernels", get(kernels))
        .route("/openapi.json", get(async || Json(openapi::document())))
        .route("/examples/{record}/{n}", get(examples::completed))
        .route("/ods", post(ods::generate))
        .merge(links::routes())
        .merge(inquiries::routes())
        .merge(agreement::routes())
        .merge(studies::routes())
        .merge(questions::routes())
        .merge(lookups::routes())
        .merge(graphs::routes())
        .merge(lessons::routes())
        .merge(workers::routes())
        .merge(toolchains::routes())
        .method_not_allowed_fallback(async || {
            ApiError::new(StatusCode::METHOD_NOT_ALLOWED, "this route takes another method")
        });
    // The compressor flushes whenever its input pauses, so it holds no line of a stream back.
    let compressible = DefaultPredicate::new().and(NotForContentType::const_new(answer::BYTES));
    let routes = Router::new()
        .nest("/api/v1", api)
        .route("/healthz", get(async || "ok\n"))
        .route("/metrics", get(async |State(app): State<App>| app.metrics.report(&app.budget)))
        .route("/s/{id}", get(preview::link))
        .merge(page::routes(app.web_dir.as_deref()))
        .route_layer(from_fn(metrics::name_route))
        .fallback(page::elsewhere)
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
