//! Answers for requests that get no trace.

use crate::browser::BrowserError;
use axum::{
    Json,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use lowerdeck_api::ErrorBody;
use lowerdeck_lessons::CheckError;
use lowerdeck_studies::{Obstacle, StudyError};
use lowerdeck_worker::PoolError;
use std::fmt;

pub struct ApiError {
    pub status: StatusCode,
    pub message: String,
    /// In seconds.
    retry_after: Option<u64>,
}

impl ApiError {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        let retry_after = (status == StatusCode::SERVICE_UNAVAILABLE).then_some(1);
        Self { status, message: message.to_string(), retry_after }
    }

    pub fn retry_after(self, seconds: u64) -> Self {
        Self { retry_after: Some(seconds), ..self }
    }
}

impl fmt::Display for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<Obstacle> for ApiError {
    fn from(obstacle: Obstacle) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, obstacle)
    }
}

impl From<StudyError<Self>> for ApiError {
    fn from(error: StudyError<Self>) -> Self {
        match error {
            StudyError::Obstacle(obstacle) => obstacle.into(),
            StudyError::Runner(refusal) => refusal,
        }
    }
}

impl From<CheckError<Self>> for ApiError {
    fn from(error: CheckError<Self>) -> Self {
        match error {
            CheckError::Host(refusal) => refusal,
            CheckError::OwnProgram(_) => Self::new(StatusCode::INTERNAL_SERVER_ERROR, error),
        }
    }
}

impl From<BrowserError> for ApiError {
    fn from(error: BrowserError) -> Self {
        use BrowserError::{Building, Busy, Io, NoIndex, NoTblgen, Panicked};
        match error {
            Building | NoIndex(_) | Busy | NoTblgen(_) => {
                Self::new(StatusCode::SERVICE_UNAVAILABLE, error)
            }
            Io(_) | Panicked(_) => Self::new(StatusCode::INTERNAL_SERVER_ERROR, error),
        }
    }
}

impl From<PoolError> for ApiError {
    fn from(error: PoolError) -> Self {
        match error {
            PoolError::Malformed(_) | PoolError::NoTool(_) => {
                Self::new(StatusCode::BAD_REQUEST, error)
            }
            _ => Self::new(StatusCode::SERVICE_UNAVAILABLE, error),
        }
    }
}

impl From<lowerdeck_links::Error> for ApiError {
    fn from(error: lowerdeck_links::Error) -> Self {
        use lowerdeck_links::Error::{Damaged, Deleted, Newer};
        let refusal = match error {
            Deleted => return Self::new(StatusCode::NOT_FOUND, error),
            Damaged(_) | Newer => Self::new(StatusCode::INTERNAL_SERVER_ERROR, error),
            _ => Self::new(
                StatusCode::SERVICE_UNAVAILABLE,
                format!("links are unavailable: {error}. Compiling still works"),
            ),
        };
        tracing::error!("{}", refusal.message);
        refusal
    }
}

impl From<tokio::task::JoinError> for ApiError {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, error)
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let retry = self.retry_after.map(|seconds| [(header::RETRY_AFTER, seconds)]);
        (self.status, retry, Json(ErrorBody { error: self.message })).into_response()
    }
}
