//! Plots, speeds and sweeps, and what else the page asks the server to work out.

mod commands;
mod exporting;
mod plots;
mod timing;

use crate::server::{Server, text};
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::{Body, http::Response};

fn post(server: &Server, route: &str, body: Value) -> Response<Body> {
    server.post(&format!("/api/v1/{route}"), &body.to_string())
}

#[track_caller]
fn answer<T: DeserializeOwned>(response: Response<Body>) -> T {
    let (status, body) = (response.status(), text(response));
    assert_eq!(status, 200, "{body}");
    serde_json::from_str(&body).unwrap()
}
