//! Has the server search the sizes of a transform script.

use crate::{
    client::{Call, Error},
    latest::Latest,
};
use futures::StreamExt;
use leptos::prelude::*;
use lowerdeck_api::{Request, study::StudyRequest, tune::Tune};
use std::pin::pin;

#[derive(Clone, Copy, Default)]
pub struct Tuning {
    pub is_running: RwSignal<bool>,
    /// Why it ended early.
    pub fault: RwSignal<Option<String>>,
    found: RwSignal<Option<(Request, Tune)>>,
    task: Latest,
}

impl Tuning {
    /// One that ends when the view that made it goes.
    pub fn scoped() -> Self {
        Self { task: Latest::scoped(), ..Self::default() }
    }

    /// Nothing, if the search was of something else. With one of its tries applied, it was not.
    pub fn found_for(self, request: &Request) -> Option<Tune> {
        let (asked, tune) = self.found.get()?;
        let is_a_try = tune.tries.iter().any(|it| request.pipeline.as_ref() == Some(&it.pipeline));
        let pipeline = if is_a_try { &request.pipeline } else { &asked.pipeline }.clone();
        (Request { pipeline, ..asked } == *request).then_some(tune)
    }

    pub fn start(self, request: Result<Request, String>) {
        self.found.set(None);
        self.fault.set(None);
        self.is_running.set(true);
        self.task.start(async move {
            let ended = async { self.receive(request?).await.map_err(|it| it.to_string())? };
            self.fault.set(ended.await.err());
            self.is_running.set(false);
        });
    }

    async fn receive(self, asked: Request) -> Result<Result<(), String>, Error> {
        let mut request = asked.clone();
        // The search knows how many calls each try can afford.
        request.run.get_or_insert_default().repeat = None;
        let study = StudyRequest { request: Some(request), ..StudyRequest::default() };
        let mut lines = pin!(Call::post("tune/stream", &study).await?.lines::<Tune>()?);
        loop {
            let tune = lines.next().await.ok_or(Error::Unreachable)??;
            let (is_last, obstacle) = (tune.finished, tune.obstacle.clone());
            self.found.set(Some((asked.clone(), tune)));
            if is_last {
                return Ok(obstacle.map_or(Ok(()), |it| Err(it.message)));
            }
        }
    }

    pub fn stop(self) {
        self.task.cancel();
        self.is_running.set(false);
    }
}
