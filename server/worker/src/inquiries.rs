//! The pool's side of the work that is done on demand: fixes, provenance and what can run.

use crate::{
    Pool, PoolError,
    compilation::{Compilation, compiled_part},
};
use lowerdeck_api::{Candidate, Candidates, Language, PassList, Request, StepIndex, Trace};
use lowerdeck_compiler::{Advice, Answer, Inquiry, Lineage, Rehearsal, Tried};
use std::{collections::HashMap, ops::ControlFlow, time::Duration};
use tokio::time::Instant;

/// How long one pass may take when all are tried.
const PER_PASS: Duration = Duration::from_secs(2);
/// A search for a pipeline or a fix watches its own time, but not inside a pass.
const FOR_A_SEARCH: Duration = Duration::from_secs(5);
const MAX_CANDIDATES: usize = 1000;

impl Pool {
    async fn ask(
        &self,
        request: &Request,
        inquiry: Inquiry,
    ) -> Result<Option<(Answer, String)>, PoolError> {
        let (_turn, job) = self.worker().await?;
        let job =
            if matches!(inquiry, Inquiry::Advice { .. }) { job.within(FOR_A_SEARCH) } else { job };
        Ok(job.ask(compiled_part(request), inquiry).await)
    }

    /// The caller has a worker's turn. With no answer, `auto` chooses each pass as it goes.
    pub(crate) async fn rehearse(&self, request: &Request) -> Result<Rehearsal, PoolError> {
        if !lowerdeck_compiler::needs_rehearsal(request) {
            return Ok(Rehearsal::default());
        }
        let job = self.supervisor().await?.within(FOR_A_SEARCH);
        Ok(match job.ask(request.clone(), Inquiry::Rehearsal).await {
            Some((Answer::Rehearsal(rehearsal), _)) => rehearsal,
            _ => Rehearsal::default(),
        })
    }

    /// Gives the first error of a failed trace a fix, if a job finds one.
    pub(crate) async fn add_advice(
        &self,
        request: &Request,
        compilation: &Compilation,
        trace: &mut Trace,
    ) {
        let parsed = trace.steps.iter().any(|step| !step.dialects.is_empty());
        let may_help = parsed && request.language == Language::Mlir && trace.run.is_none();
        let error = trace.diagnostics.iter_mut().find(|diagnostic| diagnostic.is_error());
        let Some(error) = error.filter(|it| may_help && it.fix.is_none() && !compilation.timed_out)
        else {
            return;
        };
        // Once there is machine code, only a missing function can be mended.
        if compilation.program.is_ok() && !error.message.contains(lowerdeck_runtime::UNDEFINED) {
            return;
        }
        let wants_run = request.run.is_some();
        let seek = async || match self.ask(request, Inquiry::Advice { wants_run }).await? {
            Some((Answer::Advice(advice), _)) => Ok::<_, PoolError>(Some(*advice)),
            _ => Ok(None),
        };
        let found = compilation.advice[usize::from(wants_run)].get_or_try_init(seek).await;
        if let Ok(Some(Advice { sentence, fix, position })) = found.cloned() {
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
        let (_place, mut trace) = (self.place()?, Trace { run: None, ..trace.clone() });
        trace.steps.iter_mut().filter(|step| !step.changed).for_each(|step| step.text = None);
        Ok(match self.ask(request, Inquiry::Lineage(Box::new(trace))).await? {
            Some((Answer::Lineage(lineage), _)) => Some(lineage),
            _ => None,
        })
    }

    pub async fn passes(&self) -> Result<Option<PassList>, PoolError> {
        let _place = self.place()?;
        let answer = self.ask(&Request::default(), Inquiry::Passes).await?;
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
    ) -> Result<Candidates, PoolError> {
        let (_place, trace) = (self.place()?, Trace { run: None, ..trace.clone() }.without_text());
        let deadline = Instant::now() + self.limits().time / 2;
        let (mut found, mut next) = (Vec::new(), 0);
        let complete = loop {
            let from = next;
            let inquiry = Inquiry::Candidates { trace: Box::new(trace.clone()), step, from };
            let take_in = &mut |answer| {
                match answer {
                    Answer::Tried(Tried::Next(number)) => next = number.saturating_add(1),
                    Answer::Tried(Tried::Changes(candidate, hash)) => {
                        found.push((*candidate, hash))
                    }
                    _ => return ControlFlow::Break(()),
                }
                let goes_on = found.len() < MAX_CANDIDATES && Instant::now() < deadline;
                if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            let (_turn, mut job) = self.worker().await?;
            let finished = job.inquire(compiled_part(request), inquiry, PER_PASS, take_in).await;
            if finished || next <= from || Instant::now() >= deadline {
                break finished;
            }
        };
        Ok(Candidates { candidates: ranked(found), complete })
    }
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
