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

/// A host's name or address, in lower case, with no port and no dot at its end.
#[derive(Clone, PartialEq)]
pub struct HostName(String);

impl FromStr for HostName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let host = text.trim().parse::<Authority>().ok().filter(|_| !text.contains(['@', '*']));
        let host =
            host.ok_or("give a whole name such as mlir.example.com, with no http:// or *")?;
        Ok(Self(host.host().trim_end_matches('.').to_ascii_lowercase()))
    }
}

pub struct Site {
    pub public_url: Option<PublicUrl>,
    /// Beside addresses, `localhost` and the public URL's host.
    pub names: Vec<HostName>,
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
        let host = header(headers, "host").unwrap_or("localhost").parse::<HostName>();
        if !host.as_ref().is_ok_and(|host| self.answers_to(host)) {
            let name = host.as_ref().map_or("NAME", |host| &host.0);
            return refuse(&format!(
                "this server does not answer to the name in the Host header; if the name is its \
                 own, start it with --public-url or --allow-host {name}"
            ));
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
    fn answers_to(&self, host @ HostName(name): &HostName) -> bool {
        name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || name.rsplit('.').next() == Some("localhost")
            || self.public_url.as_ref().is_some_and(|url| url.0.host_str() == Some(name))
            || self.names.contains(host)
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
