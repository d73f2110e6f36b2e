//! Runs a command's requests on this machine, one at a time.

use super::{limits::LimitFlags, terminal::printable};
use anyhow::anyhow;
use lowerdeck_api::{Diagnostic, Request, Trace};
use lowerdeck_studies::{Invoker, Runner};
use lowerdeck_text::lit::{Invocation, Invoked};
use lowerdeck_worker::{Pool, PoolOptions, Ticket, Toolchains};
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

    fn admit(&self, request: Request) -> anyhow::Result<Ticket> {
        // A refusal may quote the request, which may be a stranger's.
        self.0.admit(Arc::new(request)).map_err(|refusal| anyhow!(printable(&refusal.to_string())))
    }
}

impl Runner for Local {
    type Error = anyhow::Error;

    async fn execute(&self, request: Request) -> anyhow::Result<Trace> {
        Ok(Box::pin(self.admit(request)?.execute(&mut |_| ())).await?)
    }

    async fn probe(&self, request: Request) -> anyhow::Result<Trace> {
        Ok(Box::pin(self.admit(request)?.without_fix().execute(&mut |_| ())).await?)
    }
}

impl Invoker for Local {
    async fn invoke(&self, invocation: Invocation) -> anyhow::Result<Result<Invoked, Diagnostic>> {
        Ok(Box::pin(self.0.invoke(invocation)).await?)
    }
}
