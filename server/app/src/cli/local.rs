//! Runs a command's requests on this machine, one at a time.

use super::{limits::LimitFlags, terminal::printable};
use anyhow::anyhow;
use lowerdeck_api::{Request, Trace};
use lowerdeck_studies::Runner;
use lowerdeck_worker::{Pool, PoolOptions, Toolchains};
use std::sync::Arc;

pub struct Local(pub Arc<Pool>);

impl Local {
    pub fn new(limits: &LimitFlags, toolchains: &'static Toolchains) -> Self {
        let (limits, cache_bytes) = (limits.limits(), u64::MAX);
        Self(Pool::new(PoolOptions {
            limits,
            workers: 1,
            queue: 0,
            cache_bytes,
            warm_up: false,
            toolchains,
        }))
    }
}

impl Runner for Local {
    type Error = anyhow::Error;

    async fn execute(&self, request: Request) -> anyhow::Result<Trace> {
        // A refusal may quote the request, which may be a stranger's.
        let ticket = self.0.admit(Arc::new(request));
        let ticket = ticket.map_err(|refusal| anyhow!(printable(&refusal.to_string())))?;
        Ok(ticket.execute(&mut |_| ()).await?)
    }
}
