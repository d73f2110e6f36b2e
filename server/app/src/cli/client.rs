//! Calls on a Lowerdeck server.

use super::{access::checked_token, terminal::printable};
use anyhow::{Context, anyhow, bail};
use lowerdeck_api::ErrorBody;
use lowerdeck_links::LinkId;
use serde::{Serialize, de::DeserializeOwned};
use std::{io::BufReader, sync::Arc, time::Duration};
use ureq::{
    Agent, Body,
    http::{Method, Request, Response, StatusCode, header},
    tls::{RootCerts, TlsConfig},
};
use url::{Host, Url};

/// How often, and for how long at most, to wait for a server that says that it is busy.
const RETRIES: usize = 3;
const LONGEST_WAIT: u64 = 10;
const MAX_ANSWER: u64 = 4 << 30;

/// A server's address as people type it, with a slash at its end.
pub fn server_url(text: &str) -> Result<Url, &'static str> {
    let scheme = if text.contains("://") { "" } else { "http://" };
    let url = Url::parse(&format!("{scheme}{}/", text.trim().trim_end_matches('/'))).ok();
    url.filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or("give a URL such as https://example.com/mlir")
}

/// The server and the id in a link's URL: its page, its JSON or one of its steps.
pub fn split_link(text: &str) -> Option<(Url, LinkId)> {
    let mut url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let path = url.path().to_owned();
    let (root, rest) = path.rsplit_once("/api/v1/links/").or_else(|| path.rsplit_once("/s/"))?;
    url.set_path(&format!("{root}/"));
    url.set_query(None);
    url.set_fragment(None);
    Some((url, LinkId::parse(rest.split('/').next()?)?))
}

pub struct Client {
    agent: Agent,
    server: Url,
    token: Option<String>,
}

impl Client {
    pub fn new(server: Url, token: Option<&str>) -> anyhow::Result<Self> {
        let token = token.map(checked_token).transpose()?.map(String::from);
        #[allow(deprecated, reason = "ring is built for sqlx anyway, and aws-lc takes minutes")]
        let ring = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(ring)
            .root_certs(RootCerts::PlatformVerifier);
        let is_here = match server.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        };
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(ureq::Proxy::try_from_env().filter(|_| !is_here))
            .http_status_as_error(false)
            .timeout_connect(Some(Duration::from_secs(15)))
            .timeout_global(Some(Duration::from_secs(900)));
        Ok(Self { agent: config.build().into(), server, token })
    }

    pub fn get<T: DeserializeOwned>(&self, route: &str) -> anyhow::Result<T> {
        self.call(&Method::GET, route, &[])
    }

    pub fn post<T: DeserializeOwned>(
        &self,
        route: &str,
        body: &impl Serialize,
    ) -> anyhow::Result<T> {
        self.call(&Method::POST, route, &serde_json::to_vec(body)?)
    }

    fn send(&self, method: &Method, route: &str, body: &[u8]) -> anyhow::Result<Response<Body>> {
        let request =
            Request::builder().method(method).uri(format!("{}api/v1/{route}", self.server));
        let request = match &self.token {
            Some(token) => request.header(header::AUTHORIZATION, format!("Bearer {token}")),
            None => request,
        };
        Ok(match body {
            [] => self.agent.run(request.body(())?)?,
            _ => self
                .agent
                .run(request.header(header::CONTENT_TYPE, "application/json").body(body)?)?,
        })
    }

    fn call<T: DeserializeOwned>(
        &self,
        method: &Method,
        route: &str,
        body: &[u8],
    ) -> anyhow::Result<T> {
        let server = self.server.origin().ascii_serialization() + self.server.path();
        let mut retries = 0..RETRIES;
        let response = loop {
            let response = self.send(method, route, body);
            let response = response.with_context(|| format!("cannot reach {server}"))?;
            let wait = response.headers().get(header::RETRY_AFTER);
            match wait.and_then(|seconds| seconds.to_str().ok()?.parse().ok()) {
                Some(seconds @ ..=LONGEST_WAIT) if retries.next().is_some() => {
                    std::thread::sleep(Duration::from_secs(seconds));
                }
                _ => break response,
            }
        };
        let status = response.status();
        let json =
            BufReader::new(response.into_body().into_with_config().limit(MAX_ANSWER).reader());
        if status.is_success() {
            return serde_json::from_reader(json).map_err(|error| {
                let cause = printable(&error.to_string());
                anyhow!("{server} is not Lowerdeck, or is a later version than this one: {cause}")
            });
        }
        match (serde_json::from_reader(json), status, &self.token) {
            (_, StatusCode::UNAUTHORIZED, None) => bail!(
                "{server} needs its access token: give --token, or set LOWERDECK_TOKEN and \
                 LOWERDECK_SERVER"
            ),
            (Ok(ErrorBody { error }), ..) => bail!("{server} says: {}", printable(&error)),
            _ => bail!("{server} answered {status}; is that the address of a Lowerdeck server?"),
        }
    }
}
