//! Compiles whatever the page asks for, and decides which trace is on screen meanwhile.

use super::announcement::Announcer;
use crate::{client, latest::Latest};
use futures::{
    StreamExt,
    future::{Either, select},
};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use lowerdeck_api::{Diagnostic, Kind, Progress, Request, Rewrites, Status, Trace};
use lowerdeck_model::trace::{Compiled, Standing};
use std::{pin::pin, sync::Arc};

/// The pause in typing after which to compile.
const PAUSE_MS: u32 = 150;
/// A quick compile replaces the old trace in one go. A slower one shows its steps at this pace.
const PROGRESS_MS: u32 = 300;

/// So that compiling an expired trace again cannot go round for ever.
const RECOVER_EVERY_MS: f64 = 60_000.0;
const LOG_EXPIRED: &str = "The server no longer has this log. Open its file again.";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Phase {
    #[default]
    Compiling,
    Done {
        millis: u64,
    },
    /// The source, the pipeline or the rewrites did not parse. An earlier trace is on screen.
    Unparsed,
    /// The server gave no trace.
    Unanswered,
}

impl Phase {
    /// What is on screen, if anything, is not of what the page now asks for.
    pub fn has_failed(self) -> bool {
        matches!(self, Self::Unparsed | Self::Unanswered)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Compilation {
    pub phase: RwSignal<Phase>,
    /// Of its job among those that wait for the server, or 0.
    pub place: RwSignal<usize>,
    /// The last whole trace of a text that parsed.
    pub finished: RwSignal<Option<Arc<Compiled>>>,
    /// That, or the steps so far of a slow compile.
    pub shown: RwSignal<Option<Arc<Compiled>>>,
    /// Of the last answer, whichever trace is shown.
    pub diagnostics: RwSignal<Vec<Diagnostic>>,
    /// Likewise: the source's `RUN:` command, which may be what it needs to parse.
    pub run_line: RwSignal<Option<String>>,
    /// The trace of the log that was sent last.
    pub log: StoredValue<Option<Trace>>,
    /// The last request, with the id of its log if it is for one.
    asked: StoredValue<(Arc<Request>, Option<String>)>,
    /// When an expired trace was last compiled again.
    recovered: StoredValue<f64>,
    task: Latest,
}

impl Compilation {
    /// One that ends when the view that made it goes.
    pub fn scoped() -> Self {
        Self { task: Latest::scoped(), ..Self::default() }
    }

    /// With `log`, it shows that trace of the server's and compiles nothing.
    pub fn start(self, request: Arc<Request>, log: Option<String>, is_typing: bool) {
        self.asked.set_value((request.clone(), log.clone()));
        match log {
            Some(id) => self.recall(request, id),
            None => self.compile(request, is_typing),
        }
    }

    pub fn retry(self) {
        let (request, log) = self.asked.get_value();
        self.start(request, log, false);
    }

    /// Compiles an expired trace again. Gives what to say of any other error.
    pub fn recover(self, error: client::Error, announcer: Announcer) -> Option<String> {
        let (now, is_log) = (js_sys::Date::now(), self.asked.read_value().1.is_some());
        match (&error, self.phase.get_untracked()) {
            (client::Error::Expired, _) if is_log => Some(LOG_EXPIRED.into()),
            (client::Error::Expired, Phase::Compiling) => None,
            (client::Error::Expired, Phase::Done { .. })
                if now - self.recovered.get_value() > RECOVER_EVERY_MS =>
            {
                self.recovered.set_value(now);
                self.retry();
                announcer.say("The trace had expired on the server, so it was compiled again.");
                None
            }
            _ => Some(error.to_string()),
        }
    }

    fn recall(self, request: Arc<Request>, id: String) {
        self.phase.set(Phase::Compiling);
        self.task.start(async move {
            let started = js_sys::Date::now();
            let kept = self.log.get_value().filter(|log| log.id == id);
            let answer = match kept {
                Some(trace) => Ok(trace),
                None => client::trace(&id).await,
            };
            let answer = answer.map_err(|error| match error {
                client::Error::Expired => client::Error::Refused(LOG_EXPIRED.into()),
                other => other,
            });
            // The last program's trace says nothing about a log.
            self.finished.set(None);
            self.conclude(request, answer, started);
        });
    }

    fn compile(self, request: Arc<Request>, is_typing: bool) {
        self.phase.set(Phase::Compiling);
        self.place.set(0);
        self.task.start(async move {
            if is_typing {
                TimeoutFuture::new(PAUSE_MS).await;
            }
            loop {
                let started = js_sys::Date::now();
                let answer = self.receive(&request).await;
                let may_pass = answer.as_ref().is_err_and(client::Error::may_pass);
                self.conclude(request.clone(), answer, started);
                if !may_pass {
                    return;
                }
                client::pause().await;
            }
        });
    }

    fn conclude(self, request: Arc<Request>, answer: Result<Trace, client::Error>, started: f64) {
        self.run_line.set(answer.as_ref().ok().and_then(|trace| trace.run_line.clone()));
        let (phase, diagnostics) = match answer {
            Ok(trace) if has_parsed(&trace) && !self.is_typo(&request, &trace) => {
                let diagnostics = trace.diagnostics.clone();
                self.finished.set(Some(Arc::new(Compiled::new(
                    request,
                    trace,
                    Standing::Finished,
                ))));
                (Phase::Done { millis: (js_sys::Date::now() - started) as u64 }, diagnostics)
            }
            Ok(trace) => (Phase::Unparsed, trace.diagnostics),
            Err(error) => {
                (Phase::Unanswered, vec![Diagnostic::error(Kind::Server, error.to_string())])
            }
        };
        self.shown.set(self.finished.get_untracked());
        self.diagnostics.set(diagnostics);
        self.phase.set(phase);
    }

    /// A half-typed pipeline or pattern should no more wipe the trace than a half-typed source.
    fn is_typo(self, request: &Request, trace: &Trace) -> bool {
        let last = self.finished.get_untracked();
        let in_pipeline = request.pipeline.is_some() && trace.passes.is_empty();
        let in_rewrites = trace.diagnostics.iter().any(|it| it.is_error() && it.in_rewrites)
            && trace.steps.iter().all(|step| step.name != Rewrites::PASS);
        trace.status == Status::Error
            && (in_pipeline || in_rewrites)
            && last.is_some_and(|last| last.request.source == request.source)
    }

    async fn receive(self, request: &Arc<Request>) -> Result<Trace, client::Error> {
        let mut lines = pin!(client::compile_stream(request).await?);
        let mut trace = Trace::default();
        let mut published = 0;
        let mut tick = TimeoutFuture::new(PROGRESS_MS);
        loop {
            match select(lines.next(), &mut tick).await {
                Either::Left((line, _)) => match line.ok_or(client::Error::Unreachable)?? {
                    Progress::Started { id } => trace.id = id,
                    Progress::Waiting { place } => self.place.set(place),
                    Progress::Step(step) => trace.steps.push(*step),
                    Progress::Done(trace) => return Ok(*trace),
                },
                Either::Right(_) => {
                    tick = TimeoutFuture::new(PROGRESS_MS);
                    if has_parsed(&trace) && trace.steps.len() > published {
                        published = trace.steps.len();
                        let (request, trace) = (request.clone(), trace.clone());
                        self.shown.set(Some(Arc::new(Compiled::new(
                            request,
                            trace,
                            Standing::Growing,
                        ))));
                    }
                }
            }
        }
    }
}

fn has_parsed(trace: &Trace) -> bool {
    trace.steps.len() > 1
}
