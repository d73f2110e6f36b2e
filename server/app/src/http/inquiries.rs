//! Questions about a stored trace, and the list of passes.

use super::App;
use axum::Router;

/// Under `/api/v1`.
pub fn routes() -> Router<App> {
    Router::new()
}
