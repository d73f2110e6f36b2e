//! Questions about the trace, which are put to the server only while a view wants the answer.

use super::{Frame, Today};
use crate::{
    client::{Call, Error},
    latest::Latest,
};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use lowerdeck_api::StepIndex;
use lowerdeck_model::trace::Compiled;
use serde::de::DeserializeOwned;
use std::sync::Arc;

pub enum Answer<T> {
    Unasked,
    Awaited,
    Failed(String),
    /// With how many steps it holds for.
    Given(Arc<T>, usize),
}

impl<T> Answer<T> {
    pub fn given(&self) -> Option<Arc<T>> {
        if let Self::Given(answer, _) = self { Some(answer.clone()) } else { None }
    }
}

#[derive(Clone, PartialEq)]
pub enum Question {
    Route(String),
    /// One that has the passes run again: a step, and the rest of its route.
    Replay(Arc<Compiled>, StepIndex, String),
}

#[derive(Clone, Copy)]
pub struct Inquirer {
    frame: Frame,
    /// Of a stored trace, once it has been compiled again.
    today: StoredValue<Option<Today>>,
}

impl Inquirer {
    pub fn new(frame: Frame) -> Self {
        Self { frame, today: StoredValue::default() }
    }

    /// Follows `question`, once it has been the same for `after_ms`.
    pub fn ask<T: DeserializeOwned + Send + Sync + 'static>(
        self,
        after_ms: u32,
        question: impl Fn() -> Option<Question> + Send + Sync + 'static,
    ) -> ReadSignal<Answer<T>> {
        let question = Memo::new(move |_| question());
        let (answer, set_answer) = signal(Answer::Unasked);
        let task = Latest::scoped();
        Effect::new(move || {
            let Some(question) = question.get() else {
                task.cancel();
                return set_answer.set(Answer::Unasked);
            };
            set_answer.set(Answer::Awaited);
            task.start(async move {
                TimeoutFuture::new(after_ms).await;
                let given = async {
                    let (call, steps) = self.put(question).await?;
                    Ok(Answer::Given(Arc::new(call.json().await?), steps))
                };
                let failed =
                    |error| self.frame.explain(error).map_or(Answer::Awaited, Answer::Failed);
                set_answer.set(given.await.unwrap_or_else(failed));
            });
        });
        answer
    }

    /// A stored trace is asked about through today's, and only where the two are the same.
    async fn put(self, question: Question) -> Result<(Call, usize), Error> {
        let (compiled, step, rest) = match question {
            Question::Route(route) => return Ok((Call::get(&route).await?, usize::MAX)),
            Question::Replay(compiled, step, rest) => (compiled, step, rest),
        };
        loop {
            let known = self.today.get_value();
            let today = match (known.clone(), self.frame.replay) {
                (_, None) => Today { id: compiled.trace.id.clone(), steps_kept: usize::MAX },
                (None, Some(replay)) => replay(compiled.clone()).await?,
                (Some(today), _) => today,
            };
            self.today.set_value(self.frame.replay.map(|_| today.clone()));
            if step >= today.steps_kept {
                return Err(Error::Refused(parting(&compiled, today.steps_kept)));
            }
            match Call::get(&format!("traces/{}/steps/{step}/{rest}", today.id)).await {
                Err(Error::Expired) if known.is_some() => self.today.set_value(None),
                answer => return Ok((answer?, today.steps_kept)),
            }
        }
    }
}

/// Why nothing is said of a stored step, nor of those after it.
pub fn parting(compiled: &Compiled, step: StepIndex) -> String {
    let name = compiled.key(step);
    format!("Today's compiler gives other IR from {name} on, so it cannot answer for those steps.")
}
