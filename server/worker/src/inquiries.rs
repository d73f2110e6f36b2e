//! The pool's side of the work that is done on demand: fixes, provenance and what can run.

use crate::{
    Found, Pool, PoolError,
    compilation::Compilation,
    host::Need,
    losses::Losses,
    order::{Order, Outcome},
    protocol::{Event, Job},
    subject::Subject,
    turn::Turn,
};
use lowerdeck_api::{
    Candidate, Candidates, Language, PassList, Profile, Request, StepIndex, Trace,
};
use lowerdeck_compiler::{Advice, Answer, Inquiry, Lineage, Rehearsal, Tried};
use std::{collections::HashMap, mem, ops::ControlFlow, time::Duration};
use tokio::time::Instant;

/// How long one pass may take when all are tried.
const PER_PASS: Duration = Duration::from_secs(2);
/// A search for a pipeline or a fix watches its own time, but not inside a pass.
const FOR_A_SEARCH: Duration = Duration::from_secs(5);
const MAX_CANDIDATES: usize = 1000;

/// The one answer to an inquiry, and what the job printed.
type Reply = Found<Option<(Answer, String)>>;

impl Turn<'_> {
    async fn ask(
        &mut self,
        subject: Subject,
        inquiry: Inquiry,
        within: Option<Duration>,
    ) -> Result<Reply, PoolError> {
        let (start, allowed) = (Instant::now(), inquiry.soonest_deadline());
        let (order, mut last) = (subject.order(|it| Job::Inquire(it, inquiry)), None);
        let keep = &mut |event| {
            last = Some(event);
            ControlFlow::Continue(())
        };
        let outcome = self.perform(Order { within, ..order }, keep).await?;
        Ok(match (last, outcome) {
            (Some(Event::Answer(it)), Outcome::Inquired { printed, .. }) => {
                Found::new(Some((it, printed)), start.elapsed() < allowed)
            }
            _ => Found::Hurried(None),
        })
    }

    /// Leads a run's samples to their lines. `None` if no job could.
    pub async fn place_samples(
        &mut self,
        request: &Request,
        trace: &Trace,
        samples: Profile,
    ) -> Result<Option<Profile>, PoolError> {
        let inquiry = Inquiry::Profile(Box::new(with_changed_texts(trace)), Box::new(samples));
        Ok(match self.ask(Subject::of(request), inquiry, None).await?.into_parts() {
            (Some((Answer::Profile(profile), _)), _) => Some(*profile),
            _ => None,
        })
    }

    /// With no answer, `auto` chooses each pass as it goes.
    pub async fn rehearse(&mut self, subject: &Subject) -> Result<Found<Rehearsal>, PoolError> {
        if !lowerdeck_compiler::needs_rehearsal(&subject.request) {
            return Ok(Found::Settled(Rehearsal::default()));
        }
        let reply = self.ask(subject.clone(), Inquiry::Rehearsal, Some(FOR_A_SEARCH)).await?;
        Ok(match reply.into_parts() {
            (Some((Answer::Rehearsal(it), _)), is_settled) => Found::new(it, is_settled),
            _ => Found::Hurried(Rehearsal::default()),
        })
    }
}

impl Pool {
    /// Makes the inquiry anew for each worker that has to be asked.
    async fn ask(
        &self,
        request: &Request,
        inquiry: impl Fn() -> Inquiry,
        within: Option<Duration>,
    ) -> Result<Reply, PoolError> {
        let mut losses = Losses::default();
        loop {
            let mut turn = self.turn(&Need::for_request(request), &losses).await?;
            let inquiry = inquiry();
            // A fix may be a whole new source.
            let subject = match inquiry {
                Inquiry::Advice { .. } => Subject::whole(request),
                _ => Subject::of(request),
            };
            if let Some(answer) = losses.absorb(turn.ask(subject, inquiry, within).await)? {
                return Ok(answer);
            }
        }
    }

    /// Gives the first error of a failed trace a fix, if a job finds one.
    pub(crate) async fn add_advice(
        &self,
        request: &Request,
        compilation: &Compilation,
        trace: &mut Trace,
    ) {
        let parsed = trace.steps.iter().any(|step| !step.dialects.is_empty());
        let may_help = parsed && request.language != Language::Log && trace.run.is_none();
        let error = trace.diagnostics.iter_mut().find(|diagnostic| diagnostic.is_error());
        let Some(error) = error.filter(|it| may_help && it.fix.is_none() && !compilation.timed_out)
        else {
            return;
        };
        // Once there is machine code, only a missing function can be mended.
        if compilation.program.as_ref().is_ok_and(|program| program.links) {
            return;
        }
        let wants_run = request.run.is_some();
        let inquiry = || Inquiry::Advice { wants_run };
        let seek = async {
            let reply = self.ask(request, inquiry, Some(FOR_A_SEARCH)).await?;
            Ok::<_, PoolError>(match reply.into_parts() {
                (Some((Answer::Advice(advice), _)), is_settled) => {
                    Found::new(advice.map(|advice| *advice), is_settled)
                }
                _ => Found::Hurried(None),
            })
        };
        let found = Found::once(&compilation.advice[usize::from(wants_run)], Box::pin(seek)).await;
        if let Ok(Some(Advice { sentence, fix, position })) = found {
            let stop = if error.message.ends_with(['.', '?']) { "" } else { "." };
            error.message = format!("{}{stop} {sentence}", error.message);
            error.fix = Some(Box::new(fix));
            if let Some(at) = position.filter(|_| error.line.is_none()) {
                (error.line, error.column) = (Some(at.line), Some(at.column));
            }
        }
    }

    /// `None` if the lowering could not be followed again.
    pub async fn lineage(
        &self,
        request: &Request,
        trace: &Trace,
    ) -> Result<Option<Lineage>, PoolError> {
        let (_place, trace) = (self.place()?, with_changed_texts(trace));
        let reply = self.ask(request, || Inquiry::Lineage(Box::new(trace.clone())), None).await?;
        Ok(match reply.into_parts() {
            (Some((Answer::Lineage(lineage), _)), _) => Some(lineage),
            _ => None,
        })
    }

    pub async fn passes(&self) -> Result<Option<PassList>, PoolError> {
        let _place = self.place()?;
        let (answer, _) =
            self.ask(&Request::default(), || Inquiry::Passes, None).await?.into_parts();
        let Some((Answer::Passes(mut list), help)) = answer else { return Ok(None) };
        lowerdeck_compiler::describe_options(&mut list, &help);
        Ok(Some(list))
    }

    /// A pass that hangs or ends its job is passed over.
    pub async fn candidates(
        &self,
        request: &Request,
        trace: &Trace,
        step: StepIndex,
    ) -> Result<Found<Candidates>, PoolError> {
        let (_place, trace) = (self.place()?, Trace { run: None, ..trace.clone() }.without_text());
        let deadline = Instant::now() + self.limits().time / 2;
        let (mut found, mut next, mut losses) = (Vec::new(), 0, Losses::default());
        let mut is_prompt = true;
        let complete = loop {
            let from = next;
            let inquiry = Inquiry::Candidates { trace: Box::new(trace.clone()), step, from };
            let allowed = inquiry.soonest_deadline().min(PER_PASS);
            let order = Subject::of(request).order(|it| Job::Inquire(it, inquiry));
            let mut turn = self.turn(&Need::for_request(request), &losses).await?;
            let mut heard = Instant::now();
            let take_in = &mut |event| {
                is_prompt &= mem::replace(&mut heard, Instant::now()).elapsed() < allowed;
                let Event::Answer(Answer::Tried(tried)) = event else {
                    return ControlFlow::Break(());
                };
                match tried {
                    Tried::Next(number) => next = number.saturating_add(1),
                    Tried::Changes(candidate, hash) => found.push((*candidate, hash)),
                }
                let goes_on = found.len() < MAX_CANDIDATES && Instant::now() < deadline;
                if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            let order = Order { patience: Some(PER_PASS), ..order };
            let Some(outcome) = losses.absorb(turn.perform(order, take_in).await)? else {
                continue;
            };
            is_prompt &= heard.elapsed() < allowed;
            let finished = matches!(outcome, Outcome::Inquired { finished: true, .. });
            if finished || next <= from || Instant::now() >= deadline {
                break finished;
            }
        };
        Ok(Found::new(Candidates { candidates: ranked(found), complete }, complete && is_prompt))
    }
}

fn with_changed_texts(trace: &Trace) -> Trace {
    let mut trace = Trace { run: None, ..trace.clone() };
    trace.steps.iter_mut().filter(|step| !step.changed).for_each(|step| step.text = None);
    trace
}

/// Dozens of passes give the same IR just because they fold as they go. Those come last.
fn ranked(mut found: Vec<(Candidate, u64)>) -> Vec<Candidate> {
    let mut alike = HashMap::<u64, usize>::new();
    found.iter().for_each(|(_, hash)| *alike.entry(*hash).or_default() += 1);
    found.sort_by_key(|(candidate, hash)| {
        let is_plain = matches!(&*candidate.name, "canonicalize" | "cse");
        (!candidate.recommended, alike[hash] > 4 && !is_plain, candidate.removes.is_empty())
    });
    found.into_iter().map(|(candidate, _)| candidate).collect()
}
