//! Puts one of a compiler engineer's questions to the server, and follows the work on it.

use crate::{
    client::{Call, Error},
    latest::Latest,
};
use futures::StreamExt;
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use lowerdeck_api::question::{Answered, Headway, Line, Question};
use serde::de::DeserializeOwned;
use std::{pin::pin, sync::Arc};

pub type Ended<T> = Result<Arc<Answered<T>>, String>;

pub struct Asking<T: 'static> {
    /// While the work goes on.
    pub headway: RwSignal<Option<Headway>>,
    /// With the question that it is for.
    pub ended: RwSignal<Option<(Question, Ended<T>)>>,
    task: Latest,
}

impl<T> Clone for Asking<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Asking<T> {}

impl<T: DeserializeOwned + Send + Sync> Asking<T> {
    /// One that ends when the view that made it goes.
    pub fn scoped() -> Self {
        Self { headway: RwSignal::default(), ended: RwSignal::new(None), task: Latest::scoped() }
    }

    /// The last answer stays until this one has come.
    pub fn start(self, verb: &'static str, question: Question, after_ms: u32) {
        self.headway.set(Some(Headway::default()));
        self.task.start(async move {
            TimeoutFuture::new(after_ms).await;
            let ended =
                self.receive(verb, &question).await.unwrap_or_else(|it| Err(it.to_string()));
            self.ended.set(Some((question, ended)));
            self.headway.set(None);
        });
    }

    async fn receive(self, verb: &str, question: &Question) -> Result<Ended<T>, Error> {
        let mut lines = pin!(Call::post(&format!("{verb}/stream"), question).await?.lines()?);
        loop {
            match lines.next().await.ok_or(Error::Unreachable)?? {
                Line::Headway(headway) => self.headway.set(Some(headway)),
                Line::Done(answered) => return Ok(Ok(Arc::new(answered))),
                Line::Error(message) => return Ok(Err(message)),
            }
        }
    }

    /// Nothing, if what has come is of another question.
    pub fn answer_to(self, question: &Question) -> Option<Ended<T>> {
        self.ended.read().as_ref().filter(|it| it.0 == *question).map(|it| it.1.clone())
    }

    pub fn is_running(self) -> bool {
        self.headway.read().is_some()
    }

    pub fn stop(self) {
        self.task.cancel();
        self.headway.set(None);
    }
}
