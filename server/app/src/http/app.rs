//! All that a route may use.

use super::{ApiError, Budget, Metrics, access::Access};
use crate::{browser::Browser, traces::TraceStore};
use lowerdeck_api::{Request, Trace, browser::OdsResult};
use lowerdeck_lessons::{Host, Lessons};
use lowerdeck_links::LinkStore;
use lowerdeck_studies::Runner;
use lowerdeck_worker::{Pool, Ticket};
use std::{path::PathBuf, sync::Arc};

#[derive(Clone)]
pub struct App {
    pub pool: Arc<Pool>,
    pub traces: Arc<TraceStore>,
    pub links: Arc<LinkStore>,
    pub browser: Browser,
    pub lessons: Arc<Lessons>,
    pub access: Arc<Access>,
    pub metrics: Arc<Metrics>,
    pub max_request_bytes: usize,
    pub budget: Arc<Budget>,
    /// Serves the page from here instead of from the binary.
    pub web_dir: Option<PathBuf>,
}

/// For the traces that the server needs itself, and does not store.
impl Runner for App {
    type Error = ApiError;

    async fn execute(&self, request: Request) -> Result<Trace, ApiError> {
        self.redeem(self.pool.admit(Arc::new(request))?).await
    }

    async fn probe(&self, request: Request) -> Result<Trace, ApiError> {
        self.redeem(self.pool.admit(Arc::new(request))?.without_fix()).await
    }
}

impl App {
    async fn redeem(&self, ticket: Ticket) -> Result<Trace, ApiError> {
        let job = self.metrics.job();
        let trace = ticket.execute(&mut |_| ()).await?;
        job.finish(&trace);
        Ok(trace)
    }
}

impl Host for App {
    async fn tablegen(&self, source: String) -> Result<OdsResult, ApiError> {
        Ok(self.browser.ods_result(source).await?)
    }
}
