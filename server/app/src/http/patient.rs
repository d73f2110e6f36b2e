//! Runs the many requests of a study.

use super::{ApiError, App};
use axum::http::StatusCode;
use lowerdeck_api::{Diagnostic, Request, Trace};
use lowerdeck_studies::{Invoker, Runner};
use lowerdeck_text::lit::{Invocation, Invoked};
use lowerdeck_worker::Client;
use std::time::Duration;

/// How often a request waits out a full queue, as a client would that got the refusal.
const RETRIES: usize = 3;

/// Each request takes its own place in the queue, and gives way to anyone who is typing.
pub struct Patient<'a>(pub &'a App);

async fn patiently<T, F: Future<Output = Result<T, ApiError>>>(
    ask: impl Fn() -> F,
) -> Result<T, ApiError> {
    let ask = || Client::current().studying().scope(Box::pin(ask()));
    for _ in 0..RETRIES {
        match ask().await {
            Err(refusal) if refusal.status == StatusCode::SERVICE_UNAVAILABLE => {}
            answer => return answer,
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
    ask().await
}

impl Runner for Patient<'_> {
    type Error = ApiError;

    async fn execute(&self, request: Request) -> Result<Trace, ApiError> {
        patiently(|| self.0.execute(request.clone())).await
    }

    async fn probe(&self, request: Request) -> Result<Trace, ApiError> {
        patiently(|| self.0.probe(request.clone())).await
    }
}

impl Invoker for Patient<'_> {
    async fn invoke(
        &self,
        invocation: Invocation,
    ) -> Result<Result<Invoked, Diagnostic>, ApiError> {
        patiently(|| async { Ok(self.0.pool.invoke(invocation.clone()).await?) }).await
    }
}
