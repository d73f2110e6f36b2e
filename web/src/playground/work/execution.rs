//! Runs the program, apart from compiling it, so that new inputs leave the trace alone.

use crate::{
    client::{self, Error},
    latest::Latest,
};
use futures::StreamExt;
use leptos::prelude::*;
use lowerdeck_api::{Diagnostic, Kind, Progress, Request, Run, RunRequest, Trace};
use std::{pin::pin, sync::Arc};

pub struct Outcome {
    /// What was run, to tell when the page has moved on from it.
    pub request: Result<Request, String>,
    /// The id of its trace; empty if the server gave none.
    pub trace: String,
    pub run: Option<Run>,
    pub errors: Vec<Diagnostic>,
    /// The warnings and notes of a run that ended, with those of its compile.
    pub remarks: Vec<Diagnostic>,
}

impl Outcome {
    fn new(request: Result<Request, String>, answer: Result<Trace, Error>) -> Self {
        let unanswered = |cause: Error| Trace {
            diagnostics: vec![Diagnostic::error(Kind::Server, cause.to_string())],
            ..Trace::default()
        };
        let Trace { id, run, diagnostics, .. } = answer.unwrap_or_else(unanswered);
        let (errors, remarks) =
            diagnostics.into_iter().partition(|it| it.is_error() || run.is_none());
        Self { request, trace: id, run, errors, remarks }
    }

    pub fn is_of(&self, request: &Result<Request, String>) -> bool {
        // As numbers, the inputs 0.0 and -0.0 are equal.
        let sent =
            |it: &Result<Request, _>| serde_json::to_string(it.as_ref().ok()?.run.as_ref()?).ok();
        self.request == *request && sent(&self.request) == sent(request)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Activity {
    #[default]
    Idle,
    /// Asked for while the text was still compiling.
    Waiting,
    Running,
}

#[derive(Clone, Copy, Default)]
pub struct Execution {
    pub outcome: RwSignal<Option<Arc<Outcome>>>,
    /// The runs that a comparison shows: each request, with the id of its trace.
    pub compared: StoredValue<Vec<(Request, String)>>,
    /// Of its job among those that wait for the server, or 0.
    pub place: RwSignal<usize>,
    activity: RwSignal<Activity>,
    task: Latest,
}

impl Execution {
    pub fn is_busy(self) -> bool {
        self.activity.get() != Activity::Idle
    }

    pub fn is_waiting(self) -> bool {
        self.activity.get() == Activity::Waiting
    }

    pub fn wait(self) {
        self.activity.set(Activity::Waiting);
    }

    pub fn start(self, request: Result<Request, String>, profile: bool) {
        self.activity.set(Activity::Running);
        self.place.set(0);
        self.task.start(async move {
            loop {
                let answer = match &request {
                    Ok(request) => {
                        let run = request.run.clone().map(|run| RunRequest { profile, ..run });
                        self.receive(&Request { run, ..request.clone() }).await
                    }
                    Err(cause) => Err(Error::Refused(cause.clone())),
                };
                let may_pass = answer.as_ref().is_err_and(Error::may_pass);
                self.outcome.set(Some(Arc::new(Outcome::new(request.clone(), answer))));
                self.activity.set(Activity::Idle);
                if !may_pass {
                    return;
                }
                client::pause().await;
            }
        });
    }

    async fn receive(self, request: &Request) -> Result<Trace, Error> {
        let mut lines = pin!(client::compile_stream(request).await?);
        loop {
            match lines.next().await.ok_or(Error::Unreachable)?? {
                Progress::Waiting { place } => self.place.set(place),
                Progress::Done(trace) => return Ok(*trace),
                Progress::Started { .. } | Progress::Step(_) => {}
            }
        }
    }

    /// The program has changed, so a run of the old one would only hold up the compile.
    pub fn supersede(self) {
        if !self.is_waiting() {
            self.stop();
        }
    }

    pub fn stop(self) {
        self.task.cancel();
        self.activity.set(Activity::Idle);
    }

    pub fn clear(self) {
        self.stop();
        self.outcome.set(None);
    }
}
