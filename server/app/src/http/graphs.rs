//! TensorFlow graphs in their binary form.

use super::{ApiError, App, body::malformed};
use axum::{Router, body::Bytes, http::StatusCode, routing::post};
use lowerdeck_tensorflow::graph::{self, BinaryError};
use tokio::sync::Semaphore;

/// A small file can make a long text, which the budget for bodies does not count.
static TURNS: Semaphore = Semaphore::const_new(2);

pub fn routes() -> Router<App> {
    Router::new().route("/graphs/text", post(text))
}

async fn text(file: Bytes) -> Result<String, ApiError> {
    let turn = TURNS.acquire().await;
    let text = tokio::task::spawn_blocking(move || {
        let _held = turn;
        graph::text_of(&file)
    });
    text.await?.map_err(|error| match error {
        BinaryError::NoGraph(_) => malformed(error),
        BinaryError::TooLarge => ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, error),
    })
}
