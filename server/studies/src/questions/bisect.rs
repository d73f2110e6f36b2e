//! Finds the first pass after which a program gives another answer.

use super::{
    attempt::{self, Attempt, PATIENCE, agreement, called, finished_plainly, unchecked},
    conclusion::{Conclusion, OnHeadway},
    entry::entry_of,
    samples,
};
use crate::{
    obstacle::{Obstacle, StudyError},
    runner::Runner,
    units::counted,
};
use itertools::Itertools;
use lowerdeck_api::{
    Diagnostic, Input, Request, StepIndex, StepKind, Trace,
    agreement::{Agreement, Tolerance, Verdict},
    question::{Bisection, Headway, Suspect},
};
use std::time::Duration;

const MAX_DIFF_LINES: usize = 400;

/// A step, and the request that runs its IR.
struct Cut {
    step: StepIndex,
    request: Request,
}

/// What a step does to the answer, on the first inputs that show the most.
enum Effect {
    None,
    /// `plain` cannot finish its IR.
    Unknown,
    Rounds(Agreement),
    /// The reference, and what the step gives in place of its answer.
    Changes(usize, Result<Agreement, Diagnostic>),
}

/// With `if_changed`, the other steps are tried only if the last has another answer.
pub async fn bisect<R: Runner>(
    request: &Request,
    tolerance: Tolerance,
    if_changed: bool,
    runner: &R,
    tell: OnHeadway<'_>,
) -> Result<Conclusion<Bisection>, StudyError<R::Error>> {
    let trace = runner.execute(attempt::unrun(request)).await.map_err(StudyError::Runner)?;
    let entry = &entry_of(request, &trace, runner).await?;
    let given = request.run.as_ref().map(|it| it.inputs.clone()).filter(|it| !it.is_empty());
    let sets = given.clone().map_or_else(|| samples::sets_for(entry), |it| vec![it]);
    let cuts = cuts(&attempt::spelled_out(request), &trace);
    let mut search = Search { runner, tolerance, entry: &entry.name, references: Vec::new() };
    let (mut found, planned) = (Bisection::default(), cuts.len());
    let suspect = |cut: &Cut| Suspect { step: cut.step, name: trace.steps[cut.step].name.clone() };
    let mut shown = request.clone();

    tell(Headway { done: 0, planned, doing: "the source".into() });
    let first = search.find_references(&cuts, &sets).await?;
    found.skipped = cuts[..first].iter().map(suspect).collect();
    found.tried = search.references.len();
    let mut rest = &cuts[first + 1..];
    if let Some(last) = rest.last().filter(|_| if_changed)
        && !matches!(search.effect_of(last, "").await?, Effect::Changes(..))
    {
        rest = &[];
    }
    for (cut, done) in rest.iter().zip(first + 1..) {
        let Suspect { name, .. } = suspect(cut);
        tell(Headway { done, planned, doing: name.clone() });
        match search.effect_of(cut, &name).await? {
            Effect::Unknown => found.skipped.push(suspect(cut)),
            Effect::Rounds(agreement) if found.rounded_by.is_none() => {
                (found.rounded_by, found.agreement) = (Some(suspect(cut)), Some(agreement));
            }
            Effect::None | Effect::Rounds(_) => {}
            Effect::Changes(at, result) => {
                search.hold_against_itself(at).await?;
                let inputs = search.references[at].inputs();
                (found.agreement, found.failure) = (result.clone().ok(), result.err());
                found.inputs.extend(inputs.iter().filter(|_| given.is_none()).cloned());
                (found.changed_by, shown) =
                    (Some(suspect(cut)), called(request, &entry.name, inputs));
                break;
            }
        }
    }
    if found.changed_by.is_none() && trace.first_error().is_some() {
        return Err(Obstacle::Failed(Box::new(trace)).into());
    }
    found.diff = found.changed_by.as_ref().map(|it| diff(&trace, it.step)).unwrap_or_default();
    found.summary = summary(&found, &cuts, given.is_some() || entry.inputs.is_empty());
    Ok(Conclusion { answer: found, shown: vec![(shown, trace)] })
}

/// The source, each pass that changed anything, and LLVM if the request has a say in what it does.
fn cuts(request: &Request, trace: &Trace) -> Vec<Cut> {
    let steps = &trace.steps;
    let parsed = steps.iter().rposition(|it| it.kind == StepKind::Mlir && it.pass_index.is_none());
    let made = steps
        .iter()
        .positions(|it| it.pass_index.is_some() && it.changed && !it.is_inside_a_script());
    let cut = |step| Cut { step, request: finished_plainly(request, &trace.passes_through(step)) };
    let has_say = request.fast_math || request.opt_level.is_some() || request.llvm_passes.is_some();
    let llvm = steps.iter().rposition(|it| it.kind == StepKind::LlvmIr).filter(|_| has_say);
    let llvm = llvm.map(|step| Cut { step, request: Request { until: None, ..request.clone() } });
    parsed.into_iter().chain(made).map(cut).chain(llvm).collect()
}

struct Search<'a, R> {
    runner: &'a R,
    tolerance: Tolerance,
    entry: &'a str,
    /// A checked run for each set of inputs that the source takes.
    references: Vec<Attempt>,
}

impl<R: Runner> Search<'_, R> {
    /// Gives the first cut that `plain` can finish. A source in a tool's own dialect is not one.
    async fn find_references(
        &mut self,
        cuts: &[Cut],
        sets: &[Vec<Input>],
    ) -> Result<usize, StudyError<R::Error>> {
        let mut first_failure = None;
        for (at, cut) in cuts.iter().enumerate() {
            let mut compiles = true;
            for (number, inputs) in sets.iter().enumerate() {
                let request = called(&cut.request, self.entry, inputs);
                let tried = Attempt::within((number > 0).then_some(PATIENCE), request, self.runner);
                let Some(tried) = tried.await.map_err(StudyError::Runner)? else { continue };
                compiles = tried.trace.steps.last().is_some_and(|it| it.kind >= StepKind::Asm);
                match tried.has_answer() {
                    true => self.references.push(tried),
                    false => _ = first_failure.get_or_insert(tried.trace),
                }
                if !compiles {
                    break;
                }
            }
            if !self.references.is_empty() {
                return Ok(at);
            }
            if compiles {
                break;
            }
        }
        Err(first_failure.map_or(Obstacle::NoInputs, |it| Obstacle::Failed(Box::new(it))).into())
    }

    async fn effect_of(&self, cut: &Cut, name: &str) -> Result<Effect, StudyError<R::Error>> {
        let (mut effect, after) = (Effect::None, format!("the result of `{name}`"));
        for (at, reference) in self.references.iter().enumerate() {
            let request = called(&cut.request, self.entry, reference.inputs());
            let tried = self.run(unchecked(request.clone())).await?;
            let agreement =
                agreement([reference, &tried], ["the source", &after], self.tolerance, self.runner);
            match agreement.await.map_err(StudyError::Runner)? {
                Some(it) if it.verdict == Verdict::Same => {}
                Some(it) if it.verdict.agrees() && matches!(effect, Effect::None) => {
                    effect = Effect::Rounds(it)
                }
                Some(it) if it.verdict.agrees() => {}
                None if tried.fault().is_none() => return Ok(Effect::Unknown),
                Some(it) if it.verdict != Verdict::Different => return Ok(Effect::Unknown),
                // Numbers that come from a read past a buffer are no answer, and a check says why.
                agreement => {
                    let checked = self.run(request).await?;
                    let fault = checked.fault().or(tried.fault()).cloned();
                    let result = fault.map(Err).or(agreement.map(Ok));
                    return Ok(result.map_or(Effect::Unknown, |it| Effect::Changes(at, it)));
                }
            }
        }
        Ok(effect)
    }

    async fn run(&self, request: Request) -> Result<Attempt, StudyError<R::Error>> {
        Attempt::new(request, self.runner).await.map_err(StudyError::Runner)
    }

    /// No pass is to blame for a program that reads a clock, or has a race.
    async fn hold_against_itself(&self, at: usize) -> Result<(), StudyError<R::Error>> {
        let first = &self.references[at];
        let again = self.run(unchecked(first.request.clone())).await?;
        let found = agreement([first, &again], ["one run", "another"], self.tolerance, self.runner);
        match found.await.map_err(StudyError::Runner)?.filter(|it| !it.verdict.agrees()) {
            Some(it) => {
                Err(Obstacle::Unsteady { why: it.findings.iter().map(|it| &it.text).join(" ") }
                    .into())
            }
            None => Ok(()),
        }
    }
}

/// From the step before, or from before the script that the step ends.
fn diff(trace: &Trace, step: StepIndex) -> String {
    let before = trace.steps[..step].iter().rfind(|it| !it.is_inside_a_script());
    let [old, new] = [before, trace.steps.get(step)]
        .map(|it| it.and_then(|it| it.text.as_deref()).unwrap_or(""));
    let diff = similar::TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new);
    let text = diff.unified_diff().context_radius(2).to_string();
    let more = text.lines().count().checked_sub(MAX_DIFF_LINES).filter(|&it| it > 0);
    let more = more.map(|it| format!("... and {}\n", counted(it as u64, "more line")));
    text.split_inclusive('\n').take(MAX_DIFF_LINES).chain(more.as_deref()).collect()
}

fn summary(found: &Bisection, cuts: &[Cut], has_inputs: bool) -> String {
    let named = |it: &Suspect| format!("`{}` (step {})", it.name, it.step);
    let on = match has_inputs {
        true => String::new(),
        false => format!(" on {} of inputs", counted(found.tried as u64, "set")),
    };
    let mut text = match (&found.changed_by, &found.rounded_by) {
        (Some(it), _) if found.failure.is_some() => format!("After {}, the run fails.", named(it)),
        (Some(it), _) => format!("{} changes the answer.", named(it)),
        (None, Some(it)) => {
            format!("No pass changes the answer{on}. {} moves it by rounding.", named(it))
        }
        (None, None) => format!("No pass changes the answer{on}."),
    };
    // Those just before the culprit may have done it, and those at the end are not cleared.
    let end = found.changed_by.as_ref().map_or(StepIndex::MAX, |it| it.step);
    let before = cuts.iter().rev().skip_while(|it| it.step >= end);
    let unseen =
        before.map_while(|cut| found.skipped.iter().find(|it| it.step == cut.step)).collect_vec();
    if !unseen.is_empty() {
        let names = lowerdeck_text::words::list(unseen.into_iter().rev().map(named), "and");
        text +=
            &format!(" `plain` could not finish the IR after {names}, so a change may lie there.");
    }
    text
}
