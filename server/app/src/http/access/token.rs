//! The access token: a bearer token from a program, and a password from a browser.

use crate::http::ApiError;
use axum::http::{HeaderMap, StatusCode, header};
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

/// Makes a browser ask for the token once, and then send it with each request.
pub const CHALLENGE: &str =
    r#"Basic realm="Lowerdeck: the token is the password", charset="UTF-8""#;

/// Its hash, so that comparing takes a time that tells nothing even of its length.
pub struct Token([u8; 32]);

impl Token {
    pub fn new(token: &str) -> Self {
        Self(Sha256::digest(token).into())
    }

    pub fn check(&self, headers: &HeaderMap) -> Result<(), ApiError> {
        let message = match offered(headers) {
            Some(token) if Self::new(&token).0.ct_eq(&self.0).into() => return Ok(()),
            Some(_) => "that is not this server's access token",
            None => {
                "this server needs its access token: as the password in a browser, with any user \
                 name, or as `Authorization: Bearer TOKEN`"
            }
        };
        Err(ApiError::new(StatusCode::UNAUTHORIZED, message))
    }
}

fn offered(headers: &HeaderMap) -> Option<String> {
    let (scheme, value) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    match &*scheme.to_ascii_lowercase() {
        "bearer" => Some(value.trim().into()),
        "basic" => {
            let pair = String::from_utf8(BASE64_STANDARD.decode(value.trim()).ok()?).ok()?;
            Some(pair.split_once(':')?.1.trim().into())
        }
        _ => None,
    }
}
