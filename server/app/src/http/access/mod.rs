//! Who may ask: checks on the site's name, the asking page, the client's rate and its token.

mod caller;
mod rate;
mod site;
mod token;

use super::{ApiError, body};
use axum::{
    extract::{ConnectInfo, Request, State},
    http::{StatusCode, Uri, header},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use caller::Caller;
pub use rate::RateLimit;
pub use site::{HostName, PublicUrl, Site};
use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
};
pub use token::Token;

pub struct Access {
    pub site: Site,
    /// Those whose `X-Forwarded-For` is believed.
    pub proxies: Vec<IpAddr>,
    pub rate: Option<RateLimit>,
    pub token: Option<Token>,
}

impl Access {
    fn admit(&self, request: &Request, caller: Caller) -> Result<(), ApiError> {
        self.site.check(request.method(), request.headers())?;
        // Probes have no token, and must not be turned away because the server is busy.
        if request.uri().path() == "/healthz" {
            return Ok(());
        }
        let known = self.token.as_ref().map_or(Ok(()), |token| token.check(request.headers()));
        // A new name must bring no more guesses of the token.
        let caller = Caller { name: caller.name.filter(|_| known.is_ok()), ..caller };
        self.rate.iter().try_for_each(|rate| rate.check(caller, request.method()))?;
        known
    }
}

/// Runs before routing, so that it can take off the path that a proxy has left on.
pub async fn guard(
    State(access): State<Arc<Access>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let prefix = access.site.prefix();
    let address = request.uri().path_and_query().map_or("", |address| address.as_str());
    if let Some(rest) = address.strip_prefix(prefix).filter(|_| !prefix.is_empty()) {
        if request.uri().path() == prefix {
            return Redirect::temporary(&format!("{prefix}/{rest}")).into_response();
        }
        if let Some(uri) = rest.parse::<Uri>().ok().filter(|_| rest.starts_with('/')) {
            *request.uri_mut() = uri;
        }
    }
    let caller = Caller::of(peer.ip(), request.headers(), &access.proxies);
    let Err(refusal) = access.admit(&request, caller) else {
        return caller.client().scope(next.run(request)).await;
    };
    body::discard(request.into_body().into_data_stream());
    let challenge = (refusal.status == StatusCode::UNAUTHORIZED)
        .then_some([(header::WWW_AUTHENTICATE, token::CHALLENGE)]);
    (challenge, refusal).into_response()
}
