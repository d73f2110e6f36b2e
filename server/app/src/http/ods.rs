//! `POST /api/v1/ods`

use super::{ApiError, App, body::malformed};
use axum::{
    Json,
    body::{Body, to_bytes},
    extract::State,
    http::StatusCode,
};
use lowerdeck_api::browser::{OdsRequest, OdsResult};

pub async fn generate(State(app): State<App>, body: Body) -> Result<Json<OdsResult>, ApiError> {
    Ok(Json(app.browser.ods_result(source_in(body).await?).await?))
}

async fn source_in(body: Body) -> Result<String, ApiError> {
    let too_large = || {
        let limit = OdsRequest::MAX_BYTES >> 10;
        let message = format!("the text is over the size limit of {limit} KiB");
        ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    // JSON takes up to six bytes for one.
    let body = to_bytes(body, 7 * OdsRequest::MAX_BYTES).await.map_err(|_| too_large())?;
    let request: OdsRequest =
        serde_json::from_str(&encoding_rs::UTF_8.decode(&body).0).map_err(malformed)?;
    Some(request.source).filter(|it| it.len() <= OdsRequest::MAX_BYTES).ok_or_else(too_large)
}
