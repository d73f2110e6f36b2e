//! A limit on each client's rate of requests.

use super::caller::Caller;
use crate::http::ApiError;
use axum::http::{Method, StatusCode};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock};
use std::{
    num::NonZeroU32,
    sync::atomic::{AtomicUsize, Ordering},
};

/// The page fetches many steps for each trace.
const READS_PER_POST: NonZeroU32 = NonZeroU32::new(10).unwrap();
/// However many names come from one address, it has the rate of so many clients.
const CLASS: NonZeroU32 = NonZeroU32::new(16).unwrap();
/// After so many requests, clients that have gone quiet are forgotten.
const SWEEP_EVERY: usize = 4096;

/// Posts and reads count apart, so that someone who compiles too much can still open a link.
pub struct RateLimit {
    /// Each for a client, and for its address.
    posts: [Allowance; 2],
    reads: [Allowance; 2],
    requests: AtomicUsize,
}

struct Allowance {
    per_minute: NonZeroU32,
    clients: DefaultKeyedRateLimiter<Caller>,
}

impl Allowance {
    /// A fifth of a minute's requests may come at once.
    fn new(per_minute: NonZeroU32) -> Self {
        let burst = per_minute.div_ceil(const { NonZeroU32::new(5).unwrap() });
        let clients = RateLimiter::keyed(Quota::per_minute(per_minute).allow_burst(burst));
        Self { per_minute, clients }
    }

    fn check(&self, caller: Caller, who: &str, kind: &str) -> Result<(), ApiError> {
        let Self { per_minute, clients } = self;
        clients.check_key(&caller).map_err(|refusal| {
            let seconds = refusal.wait_time_from(clients.clock().now()).as_secs() + 1;
            let message = format!(
                "this {who} is over the rate limit of {per_minute} {kind} requests a minute \
                 (--rate-limit); try again in {seconds} s"
            );
            ApiError::new(StatusCode::TOO_MANY_REQUESTS, message).retry_after(seconds)
        })
    }
}

impl RateLimit {
    pub fn new(posts_per_minute: NonZeroU32) -> Self {
        let both = |rate: NonZeroU32| [rate, rate.saturating_mul(CLASS)].map(Allowance::new);
        let reads = both(posts_per_minute.saturating_mul(READS_PER_POST));
        Self { posts: both(posts_per_minute), reads, requests: AtomicUsize::new(0) }
    }

    pub(super) fn check(&self, caller: Caller, method: &Method) -> Result<(), ApiError> {
        let ([client, address], kind) =
            if method.is_safe() { (&self.reads, "GET") } else { (&self.posts, "POST") };
        if self.requests.fetch_add(1, Ordering::Relaxed).is_multiple_of(SWEEP_EVERY) {
            self.posts.iter().chain(&self.reads).for_each(|it| it.clients.retain_recent());
        }
        client.check(caller, "client", kind)?;
        address.check(Caller { name: None, ..caller }, "address", kind)
    }
}
