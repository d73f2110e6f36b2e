//! A limit on each client's rate of requests.

use crate::http::ApiError;
use axum::http::{HeaderMap, Method, StatusCode};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock};
use std::{
    net::{IpAddr, Ipv6Addr, SocketAddr},
    num::NonZeroU32,
    sync::atomic::{AtomicUsize, Ordering},
};

/// The page fetches many steps for each trace.
const READS_PER_POST: NonZeroU32 = NonZeroU32::new(10).unwrap();
/// After so many requests, clients that have gone quiet are forgotten.
const SWEEP_EVERY: usize = 4096;

/// Posts and reads count apart, so that someone who compiles too much can still open a link.
pub struct RateLimit {
    posts: Allowance,
    reads: Allowance,
    /// Those whose `X-Forwarded-For` is believed.
    proxies: Vec<IpAddr>,
    requests: AtomicUsize,
}

struct Allowance {
    per_minute: NonZeroU32,
    clients: DefaultKeyedRateLimiter<IpAddr>,
}

impl Allowance {
    /// A fifth of a minute's requests may come at once.
    fn new(per_minute: NonZeroU32) -> Self {
        let burst = per_minute.div_ceil(const { NonZeroU32::new(5).unwrap() });
        let clients = RateLimiter::keyed(Quota::per_minute(per_minute).allow_burst(burst));
        Self { per_minute, clients }
    }
}

impl RateLimit {
    pub fn new(posts_per_minute: NonZeroU32, proxies: Vec<IpAddr>) -> Self {
        Self {
            posts: Allowance::new(posts_per_minute),
            reads: Allowance::new(posts_per_minute.saturating_mul(READS_PER_POST)),
            proxies,
            requests: AtomicUsize::new(0),
        }
    }

    pub fn check(
        &self,
        peer: IpAddr,
        method: &Method,
        headers: &HeaderMap,
    ) -> Result<(), ApiError> {
        let (Allowance { per_minute, clients }, kind) =
            if method.is_safe() { (&self.reads, "GET") } else { (&self.posts, "POST") };
        if self.requests.fetch_add(1, Ordering::Relaxed).is_multiple_of(SWEEP_EVERY) {
            self.posts.clients.retain_recent();
            self.reads.clients.retain_recent();
        }
        clients.check_key(&self.client(peer, headers)).map_err(|refusal| {
            let seconds = refusal.wait_time_from(clients.clock().now()).as_secs() + 1;
            let message = format!(
                "this client is over the rate limit of {per_minute} {kind} requests a minute \
                 (--rate-limit); try again in {seconds} s"
            );
            ApiError::new(StatusCode::TOO_MANY_REQUESTS, message).retry_after(seconds)
        })
    }

    /// Each proxy adds its own peer at the end. What comes before that, anyone could have written.
    fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all("x-forwarded-for").iter();
        let hops = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b','));
        let mut client = peer.to_canonical();
        for hop in hops.rev().map_while(address) {
            if self.proxies.contains(&client) {
                client = hop.to_canonical();
            }
        }
        match client {
            // One machine has a whole /64 to choose from.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            IpAddr::V4(_) => client,
        }
    }
}

/// Some proxies add the port.
fn address(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().or_else(|_| hop.parse().map(|socket: SocketAddr| socket.ip())).ok()
}
