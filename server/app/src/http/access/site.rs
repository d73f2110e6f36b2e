//! The names under which the server answers, and the pages that may call on it.

use crate::http::ApiError;
use axum::http::{HeaderMap, Method, StatusCode, uri::Authority};
use std::{net::IpAddr, str::FromStr};
use url::Url;

/// Where people reach a deployment. Its path ends in a slash.
#[derive(Clone)]
pub struct PublicUrl(pub Url);

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url = Url::parse(&format!("{}/", text.trim().trim_end_matches('/'))).ok();
        let is_plain = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && !url.authority().contains('@')
                && url.query().or(url.fragment()).is_none()
        };
        let example = "give a URL such as https://example.com or https://example.com/mlir";
        url.filter(is_plain).map(Self).ok_or(example)
    }
}

pub struct Site {
    pub public_url: Option<PublicUrl>,
    /// Beside addresses, `localhost` and the public URL's host. `None` allows any.
    pub names: Option<Vec<String>>,
}

/// A header that is not ASCII is still there, and matches nothing.
fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or("?"))
}

impl Site {
    /// The public URL's path, with no slash at its end.
    pub fn prefix(&self) -> &str {
        self.public_url.as_ref().map_or("", |url| url.0.path().trim_end_matches('/'))
    }

    /// The site's address for this client, with a slash at its end.
    pub fn root(&self, headers: &HeaderMap) -> String {
        match (&self.public_url, header(headers, "origin")) {
            (Some(url), _) => url.0.to_string(),
            (None, Some(origin)) => format!("{origin}/"),
            (None, None) => format!("http://{}/", header(headers, "host").unwrap_or("localhost")),
        }
    }

    pub fn check(&self, method: &Method, headers: &HeaderMap) -> Result<(), ApiError> {
        let refuse = |message: &str| Err(ApiError::new(StatusCode::FORBIDDEN, message));
        if !header(headers, "host").is_none_or(|host| self.answers_to(host)) {
            return refuse(
                "this server does not answer to the name in the Host header; \
                 start it with --public-url or --allow-host",
            );
        }
        if !self.is_own_page(method, headers) {
            return refuse(
                "a page of another Origin may not use this server; \
                 if that is this server's own address, start it with --public-url",
            );
        }
        Ok(())
    }

    /// Another site can point a name of its own at this server, but not an address or `localhost`.
    fn answers_to(&self, host: &str) -> bool {
        let Some(host) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else {
            return false;
        };
        let name = host.host().trim_end_matches('.').to_ascii_lowercase();
        let is_listed = |names: &Vec<String>| names.iter().any(|it| it.eq_ignore_ascii_case(&name));
        name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || name.rsplit('.').next() == Some("localhost")
            || self.public_url.as_ref().is_some_and(|url| url.0.host_str() == Some(&name))
            || self.names.as_ref().is_none_or(is_listed)
    }

    /// Programs send neither of these headers, and no page can forge them.
    fn is_own_page(&self, method: &Method, headers: &HeaderMap) -> bool {
        let follows_a_link =
            method.is_safe() && header(headers, "sec-fetch-mode") == Some("navigate");
        let site = header(headers, "sec-fetch-site");
        let origin_is_ours = |origin: &str| {
            let public = self.public_url.as_ref().map(|url| url.0.origin().ascii_serialization());
            let authority = origin.split_once("://").map(|(_, authority)| authority);
            let same_host = authority.zip(header(headers, "host"));
            same_host.is_some_and(|(authority, host)| authority.eq_ignore_ascii_case(host))
                || public.is_some_and(|public| public == origin)
                // A tunnel has rewritten Host, and the browser knows best.
                || (site == Some("same-origin") && authority.is_some())
        };
        (follows_a_link || matches!(site, None | Some("same-origin" | "none")))
            && header(headers, "origin").is_none_or(origin_is_ours)
    }
}
