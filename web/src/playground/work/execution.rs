//! Runs the program, apart from compiling it, so that new inputs leave the trace alone.

use crate::{client, latest::Latest};
use leptos::prelude::*;
use lowerdeck_api::{Diagnostic, Kind, Request, Run, RunRequest, Trace};
use std::sync::Arc;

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
        self.task.start(async move {
            let answer = match &request {
                Ok(request) => {
                    let run = request.run.clone().map(|run| RunRequest { profile, ..run });
                    client::compile(&Request { run, ..request.clone() })
                        .await
                        .map_err(|it| it.to_string())
                }
                Err(cause) => Err(cause.clone()),
            };
            let unanswered = |cause| Trace {
                diagnostics: vec![Diagnostic::error(Kind::Server, cause)],
                ..Trace::default()
            };
            let Trace { id, run, diagnostics, .. } = answer.unwrap_or_else(unanswered);
            let (errors, remarks) =
                diagnostics.into_iter().partition(|it| it.is_error() || run.is_none());
            let outcome = Outcome { request, trace: id, run, errors, remarks };
            self.outcome.set(Some(Arc::new(outcome)));
            self.activity.set(Activity::Idle);
        });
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
