//! The codebase browser: its flags, its index and its routes.

use crate::http::App;
use axum::Router;
use clap::Args;
use lowerdeck_worker::Limits;
use std::path::Path;

#[derive(Args)]
pub struct IndexFlags {}

#[derive(Clone)]
pub struct Browser {}

impl IndexFlags {
    /// Returns at once; the index is loaded or built in the background.
    pub fn start(self, _data: &Path, _limits: Limits) -> anyhow::Result<Browser> {
        Ok(Browser {})
    }
}

/// Under `/api/v1`.
pub fn routes() -> Router<App> {
    Router::new()
}
