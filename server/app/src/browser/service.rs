//! Answers from the index, once there is one.

use super::{
    error::BrowserError,
    keeper::{Keeper, State},
    playground::Playground,
};
use lowerdeck_api::browser::{IndexStatus, OdsResult};
use lowerdeck_index::Index;
use lowerdeck_worker::Limits;
use std::{sync::Arc, time::Duration};
use tokio::{sync::watch, task::spawn_blocking};

/// How long a lookup waits for the first index.
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct Browser {
    state: watch::Receiver<State>,
    playground: Arc<Playground>,
}

impl Browser {
    /// Returns at once; the index is loaded or built in the background.
    pub fn start(keeper: Keeper, limits: Limits) -> Self {
        Self { state: keeper.start(), playground: Arc::new(Playground::new(limits)) }
    }

    pub fn status(&self) -> IndexStatus {
        let state = self.state.borrow();
        let status = state.index.as_ref().map(|index| index.status()).unwrap_or_default();
        let error = state.error.clone().map(|error| BrowserError::NoIndex(error).to_string());
        IndexStatus { building: state.building, error, ..status }
    }

    async fn index(&self) -> Result<Arc<Index>, BrowserError> {
        let mut changes = self.state.clone();
        let settled = changes.wait_for(|state| state.index.is_some() || state.error.is_some());
        let _ = tokio::time::timeout(PATIENCE, settled).await;
        let State { index, error, .. } = &*self.state.borrow();
        index
            .clone()
            .ok_or_else(|| error.clone().map_or(BrowserError::Building, BrowserError::NoIndex))
    }

    /// A question may read files, so it gets a thread that may block.
    pub async fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Index) -> T + Send + 'static,
    ) -> Result<T, BrowserError> {
        let index = self.index().await?;
        Ok(spawn_blocking(move || question(&index)).await?)
    }

    pub async fn ods_result(&self, source: String) -> Result<OdsResult, BrowserError> {
        self.playground.generate(self.index().await?, source).await
    }
}
