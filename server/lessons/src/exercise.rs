//! Checks an answer by what it does, and never by how it is written.

use crate::{
    fault::{Cause, Fault},
    host::Host,
    markdown, objection,
    program::{Inputs, Program},
    rule::Rule,
    settings::Settings,
    tour::{self, Stop},
};
use lowerdeck_api::{
    Diagnostic, Fill, Request, Run, Status, Trace,
    agreement::Tolerance,
    lesson::{Code, Finding, Notation, Verdict},
};
use lowerdeck_studies::{Side, agreement};
use lowerdeck_text::prose;
use std::hash::{BuildHasher, RandomState};
use tokio::task::block_in_place;

/// What an exercise's blocks of code may be marked as.
pub const ROLES: [&str; 2] = ["start", "solution"];

/// The fastest of so many counts, since other work on the machine can only slow a call.
const TIMED_CALLS: u32 = 5;

/// Why an answer got no verdict. `E` is the [`Host`]'s error.
#[derive(Debug, thiserror::Error)]
pub enum CheckError<E> {
    #[error("{0}")]
    Host(E),
    #[error("the lesson's own program for this exercise is at fault, as {0}")]
    OwnProgram(Failure),
}

/// A program did not run to its end.
#[derive(Debug, thiserror::Error)]
#[error("it fails: {}", tour::errors(.0).trim_end_matches('.'))]
pub struct Failure(Box<Trace>);

pub struct Exercise {
    pub(crate) start: Program,
    pub(crate) solution: Program,
    /// Of an answer.
    pub(crate) notation: Notation,
    pub(crate) demands: Demands,
    pub(crate) stops: Vec<Stop>,
}

pub struct Demands {
    trials: Vec<Inputs>,
    tolerance: Tolerance,
    rules: Vec<Rule>,
    speedup: Option<f64>,
}

impl Demands {
    pub fn of(settings: &mut Settings) -> Result<Self, Fault> {
        let atol: Option<f64> = settings.take("tolerance")?;
        let tolerance = Tolerance::new(atol.map(|_| 0.0), atol);
        let demands = Self {
            trials: settings.take("trials")?,
            tolerance: tolerance.map_err(|_| settings.fault("tolerance", Cause::Tolerance))?,
            rules: settings.take("rules")?,
            speedup: settings.take("speedup")?,
        };
        match demands.trials.is_empty() {
            true if demands.rules.is_empty() => Err(settings.fault("trials", Cause::NoDemands)),
            true if demands.speedup.is_some() => {
                Err(settings.fault("speedup", Cause::NothingToTime))
            }
            _ => Ok(demands),
        }
    }
}

impl Exercise {
    pub async fn check<H: Host>(
        &self,
        host: &H,
        text: &str,
    ) -> Result<Verdict, CheckError<H::Error>> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let is_pipeline = self.notation == Notation::Pipeline;
        let read = || {
            lowerdeck_compiler::read_pipeline(&Request {
                pipeline: Some(text.clone()),
                ..Request::default()
            })
        };
        let planned = is_pipeline.then(|| read().ok()?.rest).flatten();
        let answer = self.start.clone().with(&Code { notation: self.notation, text: text.into() });
        // What is shown is the first trial, which has the inputs that the lesson chose.
        let shown =
            self.demands.trials.iter().take(1).cloned().fold(answer.clone(), Program::running);
        let trace = shown.trace(host).await.map_err(CheckError::Host)?;

        let mut findings = Vec::new();
        if let Some(word) = planned {
            findings.push(finding("You name the passes.", Some(format!("`{word}` chose these."))));
        }
        if trace.diagnostics.iter().any(|it| prose::tells_of_a_race(&it.message)) {
            let found = "It shares out a reduction's loop, so two threads add to one element. That is a race, even where a run comes out right.";
            findings.push(finding("Its threads keep to their own results.", Some(found.into())));
        }
        let works = trace.status == Status::Ok;
        if !works {
            let asked =
                if shown.options.run.is_some() { "It compiles and runs." } else { "It compiles." };
            findings.push(finding(asked, Some(String::new())));
        } else {
            findings.extend(self.demands.rules.iter().map(|rule| rule.check(&trace.steps)));
            findings.extend(self.run_trials(host, &answer).await?);
        }
        Ok(Verdict {
            passed: findings.iter().all(|finding| finding.passed),
            findings,
            diagnostics: trace.diagnostics.iter().map(|it| self.in_answer(it.clone())).collect(),
            tour: tour::tour(&shown, trace, &self.stops),
        })
    }

    async fn run_trials<H: Host>(
        &self,
        host: &H,
        answer: &Program,
    ) -> Result<Vec<Finding>, CheckError<H::Error>> {
        let Some(last) = self.demands.trials.last() else { return Ok(Vec::new()) };
        let mut objected = None;
        for inputs in &self.demands.trials {
            let inputs = freshly_seeded(inputs);
            let wanted = run(host, &self.solution, &inputs, None).await?;
            let wanted = wanted.map_err(CheckError::OwnProgram)?;
            let objection = match run(host, answer, &inputs, None).await? {
                Ok(found) => self.objection(&wanted, found),
                Err(failure) => Some(failure.to_string()),
            };
            objected = objection.map(|clause| match &inputs.typed[..] {
                [] => format!("When it runs, {clause}."),
                [only] => format!("Given {only}, {clause}."),
                [first @ .., last] => format!("Given {} and {last}, {clause}.", first.join(", ")),
            });
            if objected.is_some() {
                break;
            }
        }
        let speedup = self.demands.speedup.filter(|_| objected.is_none());
        let mut findings = vec![finding("Its results are right.", objected)];
        if let Some(speedup) = speedup {
            findings.push(self.race(host, answer, last, speedup).await?);
        }
        Ok(findings)
    }

    fn objection(&self, wanted: &Trial, mut found: Trial) -> Option<String> {
        // What an answer prints to find its mistakes is its own affair.
        found.run.stderr.clone_from(&wanted.run.stderr);
        if wanted.run.stdout.is_empty() {
            found.run.stdout.clear();
        }
        let sides = [wanted.side("the solution"), found.side("the answer")];
        let agreement = block_in_place(|| agreement::of(sides, self.demands.tolerance));
        objection::to(&agreement, wanted.run.outputs.len())
    }

    async fn race<H: Host>(
        &self,
        host: &H,
        answer: &Program,
        inputs: &Inputs,
        wanted: f64,
    ) -> Result<Finding, CheckError<H::Error>> {
        let asked = format!("It is at least {wanted} times as fast as the starting text.");
        let plain = run(host, &self.start, inputs, Some(TIMED_CALLS)).await?;
        let plain = plain.map_err(CheckError::OwnProgram)?;
        let finding = match run(host, answer, inputs, Some(TIMED_CALLS)).await? {
            Ok(fast) => {
                let [plain, fast] = [plain, fast].map(|it| it.run.nanos.min.max(1) as f64 / 1e6);
                // Rounded down, so that a miss never reads as the target.
                let speedup = (plain / fast * 10.0).floor() / 10.0;
                let found = format!("{speedup:.1} times: {fast:.3} ms, against {plain:.3} ms.");
                Finding { passed: speedup >= wanted, ..finding(&asked, Some(found)) }
            }
            Err(cause) => finding(&asked, Some(format!("When it is timed, {cause}."))),
        };
        Ok(Finding { timed: true, ..finding })
    }

    /// A place in any other text would mislead, as the page underlines places in the answer.
    fn in_answer(&self, diagnostic: Diagnostic) -> Diagnostic {
        let is_in_answer = match self.notation {
            Notation::Pipeline => false,
            Notation::Pdll | Notation::Transform => diagnostic.in_rewrites,
            _ => !diagnostic.in_rewrites,
        };
        let diagnostic = Diagnostic { fix: None, in_rewrites: false, ..diagnostic };
        if is_in_answer { diagnostic } else { diagnostic.at(None) }
    }
}

/// It has passed unless something was `found` against it.
fn finding(asked: &str, found: Option<String>) -> Finding {
    let (html, passed) = (markdown::html(asked), found.is_none());
    Finding { passed, html, found: found.unwrap_or_default(), timed: false }
}

/// No answer can know its random inputs beforehand.
fn freshly_seeded(inputs: &Inputs) -> Inputs {
    let mut inputs = inputs.clone();
    for input in inputs.read.iter_mut().filter(|input| input.fill == Some(Fill::Random)) {
        input.seed = Some(RandomState::new().hash_one(()));
    }
    inputs
}

/// A program, and its run on some inputs.
struct Trial {
    request: Request,
    trace: Trace,
    run: Run,
}

impl Trial {
    fn side(&self, name: &'static str) -> Side<'_> {
        Side { name, request: &self.request, trace: &self.trace, run: &self.run }
    }
}

/// The inner error is the program's own.
async fn run<H: Host>(
    host: &H,
    program: &Program,
    inputs: &Inputs,
    repeat: Option<u32>,
) -> Result<Result<Trial, Failure>, CheckError<H::Error>> {
    let mut program = program.clone().running(inputs.clone());
    let run = program.options.run.get_or_insert_default();
    (run.repeat, run.whole_outputs) = (repeat, repeat.is_none());
    let mut trace = program.trace(host).await.map_err(CheckError::Host)?;
    Ok(match (trace.status, trace.run.take()) {
        (Status::Ok, Some(run)) => Ok(Trial { request: program.options, trace, run }),
        _ => Err(Failure(Box::new(trace))),
    })
}
