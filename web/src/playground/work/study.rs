//! Asks the server for its studies of a template's last run.

use super::Outcome;
use crate::{
    client::{self, Call},
    latest::Latest,
};
use futures::StreamExt;
use leptos::prelude::*;
use lowerdeck_api::{
    Device, Request,
    study::{Offers, Plot, Speed, StudyRequest, Sweep, SweepPlan},
};
use std::{pin::pin, sync::Arc};

/// A run of a template that gave outputs.
#[derive(PartialEq)]
pub struct Subject {
    request: Request,
    trace: String,
    pub device: Device,
    pub threads: u32,
}

impl Subject {
    pub fn of(outcome: &Outcome) -> Option<Self> {
        let request = outcome.request.as_ref().ok().filter(|it| it.elem_type.is_some())?.clone();
        let run = outcome.run.as_ref().filter(|run| !run.outputs.is_empty())?;
        Some(Self {
            request,
            trace: outcome.trace.clone(),
            device: run.device,
            threads: run.threads,
        })
    }

    /// By its trace, which spares a run, unless the server no longer has that.
    async fn call(&self, route: &str, asked: StudyRequest) -> Result<Call, client::Error> {
        let by_trace = StudyRequest { trace: Some(self.trace.clone()), ..asked.clone() };
        match Call::post(route, &by_trace).await {
            Err(client::Error::Expired) => {
                let request = Some(self.request.clone());
                Call::post(route, &StudyRequest { request, ..asked }).await
            }
            answer => answer,
        }
    }

    /// The ends are as typed. One that is empty is the function's own.
    pub async fn plot(&self, ends: &[String; 2]) -> Result<Plot, String> {
        let read = |text: &str| match text.trim() {
            "" => Ok(None),
            text => (text.replace('−', "-").parse().ok().filter(|it: &f64| it.is_finite()))
                .map(Some)
                .ok_or_else(|| format!("`{text}` is not a finite number.")),
        };
        let asked =
            StudyRequest { from: read(&ends[0])?, to: read(&ends[1])?, ..Default::default() };
        let plot = async { self.call("plot", asked).await?.json().await };
        plot.await.map_err(|error| error.to_string())
    }

    pub async fn speed(&self) -> Result<Speed, client::Error> {
        self.call("speed", StudyRequest::default()).await?.json().await
    }
}

#[derive(PartialEq)]
pub struct Studied {
    pub subject: Arc<Subject>,
    pub offers: Offers,
}

/// What the studies would make of the subject. The last answer stays until the next has come.
pub fn studied(
    subject: Memo<Option<Arc<Subject>>>,
) -> ReadSignal<Option<Result<Arc<Studied>, String>>> {
    let ((answer, set_answer), task) = (signal(None), Latest::scoped());
    Effect::new(move || {
        let Some(subject) = subject.get() else { return task.cancel() };
        task.start(async move {
            let offers = async { subject.call("studies", Default::default()).await?.json().await };
            let offers = offers.await.map_err(|error| error.to_string());
            set_answer.set(Some(offers.map(|offers| Arc::new(Studied { subject, offers }))));
        });
    });
    answer
}

/// What a sweep times. Two that differ only in their tuning are the same, so applying a point
/// leaves the others on screen.
#[derive(Clone)]
pub struct SweepSubject {
    pub subject: Arc<Subject>,
    pub plan: SweepPlan,
}

impl PartialEq for SweepSubject {
    fn eq(&self, other: &Self) -> bool {
        let untuned = |it: &Self| Request {
            tile_size: None,
            unroll_factors: None,
            ..it.subject.request.clone()
        };
        self.plan == other.plan && untuned(self) == untuned(other)
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Findings {
    pub sweep: Option<Sweep>,
    /// Why it ended early.
    pub fault: Option<String>,
}

#[derive(Clone, Copy, Default)]
pub struct Sweeping {
    pub is_running: RwSignal<bool>,
    of: RwSignal<Option<SweepSubject>>,
    findings: RwSignal<Findings>,
    task: Latest,
}

impl Sweeping {
    /// Nothing, if the last sweep was of something else.
    pub fn findings_for(self, of: &SweepSubject) -> Findings {
        let is_same = self.of.read().as_ref() == Some(of);
        if is_same { self.findings.get() } else { Findings::default() }
    }

    pub fn start(self, of: SweepSubject) {
        let subject = of.subject.clone();
        self.of.set(Some(of));
        self.findings.set(Findings::default());
        self.is_running.set(true);
        self.task.start(async move {
            if let Err(error) = self.receive(&subject).await {
                self.findings.write().fault = Some(error.to_string());
            }
            self.is_running.set(false);
        });
    }

    async fn receive(self, subject: &Subject) -> Result<(), client::Error> {
        let call = subject.call("sweep/stream", StudyRequest::default()).await?;
        let mut lines = pin!(call.lines::<Sweep>()?);
        loop {
            let sweep = lines.next().await.ok_or(client::Error::Unreachable)??;
            let (is_last, fault) = (sweep.finished, sweep.obstacle.clone().map(|it| it.message));
            self.findings.set(Findings { sweep: Some(sweep), fault });
            if is_last {
                return Ok(());
            }
        }
    }

    pub fn stop(self) {
        self.task.cancel();
        self.is_running.set(false);
    }
}
