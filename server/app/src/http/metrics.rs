//! What the server counts, for Prometheus, and its line in the log for each request.

use super::{ApiError, Budget};
use axum::{
    extract::{MatchedPath, Request, State},
    http::{StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use lowerdeck_api::{Status, Trace};
use prometheus::{
    HistogramOpts, HistogramVec, IntCounter, IntCounterVec, IntGauge, Opts, Registry, TextEncoder,
    core::Collector,
};
use std::{sync::Arc, time::Instant};

const SECONDS: &[f64] = &[0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0, 30.0];

pub struct Metrics {
    registry: Registry,
    requests: IntCounterVec,
    request_seconds: HistogramVec,
    jobs: IntCounterVec,
    jobs_in_flight: IntGauge,
    cache_hits: IntCounter,
    pub links_made: IntCounter,
    memory: IntGauge,
    budget_used: IntGauge,
}

fn register<T: Collector + Clone + 'static>(
    registry: &Registry,
    metric: prometheus::Result<T>,
) -> prometheus::Result<T> {
    metric.and_then(|metric| registry.register(Box::new(metric.clone())).map(|()| metric))
}

impl Metrics {
    pub fn new() -> prometheus::Result<Arc<Self>> {
        let registry = Registry::new_custom(Some("lowerdeck".into()), None)?;
        let gauge = |name, help| register(&registry, IntGauge::new(name, help));
        let counter = |name, help| register(&registry, IntCounter::new(name, help));
        let counters = |name, help, labels: &[&str]| {
            register(&registry, IntCounterVec::new(Opts::new(name, help), labels))
        };
        let seconds = HistogramOpts::new("http_request_duration_seconds", "Time to the headers");
        let seconds = HistogramVec::new(seconds.buckets(SECONDS.into()), &["route"]);
        Ok(Arc::new(Self {
            requests: counters("http_requests_total", "Answers", &["route", "status"])?,
            request_seconds: register(&registry, seconds)?,
            jobs: counters("jobs_total", "Compile requests, by how they ended", &["outcome"])?,
            jobs_in_flight: gauge("jobs_in_flight", "Compile requests that run or wait")?,
            cache_hits: counter("cache_hits_total", "Traces whose steps came from the cache")?,
            links_made: counter("links_created_total", "New links")?,
            memory: gauge("resident_memory_bytes", "The server's memory, without its jobs'")?,
            budget_used: gauge("budget_used_bytes", "What requests and unread answers hold")?,
            registry,
        }))
    }

    pub fn report(&self, budget: &Budget) -> Result<Response, ApiError> {
        self.budget_used.set(budget.used() as i64);
        self.memory.set(resident_bytes().unwrap_or(0));
        let text = TextEncoder::new().encode_to_string(&self.registry.gather());
        let text = text.map_err(|error| ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, error))?;
        Ok(([(header::CONTENT_TYPE, prometheus::TEXT_FORMAT)], text).into_response())
    }

    pub fn job(self: &Arc<Self>) -> Job {
        self.jobs_in_flight.inc();
        Job { metrics: Arc::clone(self), outcome: "abandoned" }
    }
}

/// Counts as in flight until it is dropped.
pub struct Job {
    metrics: Arc<Metrics>,
    outcome: &'static str,
}

impl Job {
    pub fn finish(mut self, trace: &Trace) {
        self.outcome = if trace.status == Status::Ok { "ok" } else { "error" };
        self.metrics.cache_hits.inc_by(trace.cached.into());
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.metrics.jobs_in_flight.dec();
        self.metrics.jobs.with_label_values(&[self.outcome]).inc();
    }
}

/// Tells [`observe`], which runs before routing, which route it was.
pub async fn name_route(route: MatchedPath, request: Request, next: Next) -> Response {
    let mut response = next.run(request).await;
    response.extensions_mut().insert(route);
    response
}

/// Names the route and never the path, since a link's id is a secret.
pub async fn observe(
    State(metrics): State<Arc<Metrics>>,
    request: Request,
    next: Next,
) -> Response {
    let (method, start) = (request.method().clone(), Instant::now());
    let response = next.run(request).await;
    let (status, elapsed) = (response.status(), start.elapsed());
    let route = response.extensions().get().map_or("none", MatchedPath::as_str);
    metrics.requests.with_label_values(&[route, status.as_str()]).inc();
    metrics.request_seconds.with_label_values(&[route]).observe(elapsed.as_secs_f64());
    tracing::debug!(%method, route, status = status.as_u16(), ?elapsed);
    response
}

fn resident_bytes() -> Option<i64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.split_whitespace().next()?.parse::<i64>().ok()? << 10)
}
