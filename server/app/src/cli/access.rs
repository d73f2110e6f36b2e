//! The flags for who may use a server.

use crate::http::access::{Access, HostName, PublicUrl, RateLimit, Site, Token};
use anyhow::{anyhow, ensure};
use clap::Args;
use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    num::NonZeroU32,
};

/// Ten a second, which is more than the page sends for the fastest typist.
const DEFAULT_RATE: u32 = 600;

#[derive(Args)]
#[command(next_help_heading = "On a network")]
pub struct AccessFlags {
    /// Where people reach the server, such as https://example.com/mlir
    #[arg(long, value_name = "URL")]
    public_url: Option<PublicUrl>,
    /// Host names to answer to, beside IP addresses, localhost and that of --public-url
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    allow_host: Vec<String>,
    /// Serve only those who have this. Other users can see a flag, so prefer the variable
    #[arg(long)]
    token: Option<String>,
    /// A client's POST requests a minute, with ten times as many GETs; 0 is no limit
    /// [default: 600, and 0 on loopback with no --public-url]
    #[arg(long, value_name = "N")]
    rate_limit: Option<u32>,
    /// Proxies whose X-Forwarded-For names the client [default: loopback, with --public-url]
    #[arg(long, value_name = "IP,...", value_delimiter = ',')]
    trusted_proxy: Vec<IpAddr>,
}

/// What a header can carry. The message leaves it out, since that may go to a log.
pub fn checked_token(token: &str) -> anyhow::Result<&str> {
    let token = token.trim();
    ensure!(
        !token.is_empty() && token.chars().all(|c| c.is_ascii_graphic() || c == ' '),
        "--token must be printable ASCII, and not empty"
    );
    Ok(token)
}

impl AccessFlags {
    /// For a server that was told to `listen` there, and is bound to `address`.
    pub fn access(self, listen: &str, address: IpAddr) -> anyhow::Result<Access> {
        let Self { public_url, allow_host, token, rate_limit, mut trusted_proxy } = self;
        let is_loopback = address.to_canonical().is_loopback();
        let is_local = is_loopback && public_url.is_none();
        let token = token.as_deref().map(checked_token).transpose()?.map(Token::new);
        if !is_local && token.is_none() {
            tracing::warn!("whoever can reach this server can use it; --token keeps others out");
        }
        let given = allow_host.iter().filter(|name| !name.trim().is_empty());
        let names = given.map(|name| name.parse().map_err(|why| anyhow!("--allow-host: {why}")));
        let mut names = names.collect::<anyhow::Result<Vec<HostName>>>()?;
        if !is_loopback && public_url.is_none() && names.is_empty() {
            tracing::info!(
                "answering to IP addresses and localhost; --allow-host NAME, or \
                 LOWERDECK_ALLOW_HOST, adds a name"
            );
        }
        names.extend(listen.parse::<HostName>());

        if trusted_proxy.is_empty() && public_url.is_some() {
            trusted_proxy = vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
        }
        let rate = NonZeroU32::new(rate_limit.unwrap_or(if is_local { 0 } else { DEFAULT_RATE }));
        let rate = rate.map(RateLimit::new);
        Ok(Access { site: Site { public_url, names }, proxies: trusted_proxy, rate, token })
    }
}
