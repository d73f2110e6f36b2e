//! The headers that keep a browser from misusing an answer.

use axum::{http::HeaderValue, response::Response};

/// For a step's text, which never changes.
pub const CACHED: &str = "private, max-age=3600, immutable";

/// The styles come last, so that a page can add its nonce.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; \
    worker-src 'self'; connect-src 'self'; img-src 'self' data:; font-src 'self'; \
    base-uri 'self'; form-action 'self'; frame-ancestors 'none'; style-src 'self'";

const UNFRAMED: &str = " frame-ancestors 'none';";

const DEFAULTS: &[(&str, &str)] = &[
    ("cache-control", "no-cache"),
    ("content-security-policy", POLICY),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    // A link's address is its only secret.
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
];

/// The policy of a page whose editor makes styles with this nonce.
pub fn policy(nonce: &str, may_be_framed: bool) -> String {
    let policy = if may_be_framed { POLICY.replace(UNFRAMED, "") } else { POLICY.into() };
    format!("{policy} 'nonce-{nonce}'")
}

pub async fn add_defaults(mut response: Response) -> Response {
    for &(name, value) in DEFAULTS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    let policy = response.headers().get("content-security-policy").and_then(|it| it.to_str().ok());
    if policy.is_some_and(|it| !it.contains(UNFRAMED)) {
        response.headers_mut().remove("x-frame-options");
    }
    response
}
