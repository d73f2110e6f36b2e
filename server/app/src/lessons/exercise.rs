//! Checks an answer by what it does, and never by how it is written.

use super::{
    Fault, markdown, objection,
    program::{Inputs, Program},
    rule::Rule,
    settings::Settings,
    tour::{self, Stop},
};
use crate::http::{ApiError, App};
use axum::http::StatusCode;
use lowerdeck_api::{
    Diagnostic, Fill, Request, Run, Status, Trace,
    agreement::Tolerance,
    lesson::{Code, Finding, Notation, Verdict},
};
use lowerdeck_studies::{Side, agreement};
use tokio::task::block_in_place;
use uuid::Uuid;

/// What an exercise's blocks of code may be marked as.
pub const ROLES: [&str; 2] = ["start", "solution"];

/// The fastest of so many counts, since other work on the machine can only slow a call.
const TIMED_CALLS: u32 = 5;

pub struct Exercise {
    pub start: Program,
    pub solution: Program,
    /// Of an answer.
    pub notation: Notation,
    pub demands: Demands,
    pub stops: Vec<Stop>,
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
            tolerance: tolerance.map_err(|_| settings.fault("tolerance", "it is from 0 up"))?,
            rules: settings.take("rules")?,
            speedup: settings.take("speedup")?,
        };
        match demands.trials.is_empty() {
            true if demands.rules.is_empty() => {
                Err(settings.fault("trials", "with neither these nor `rules`, any answer passes"))
            }
            true if demands.speedup.is_some() => {
                Err(settings.fault("speedup", "it needs `trials`, the last of which is timed"))
            }
            _ => Ok(demands),
        }
    }
}

impl Exercise {
    pub async fn check(&self, app: &App, text: &str) -> Result<Verdict, ApiError> {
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
        let trace = shown.trace(app).await?;

        let mut findings = Vec::new();
        if let Some(word) = planned {
            findings.push(finding("You name the passes.", Err(format!("`{word}` chose these."))));
        }
        let works = trace.status == Status::Ok;
        if !works {
            let asked =
                if shown.options.run.is_some() { "It compiles and runs." } else { "It compiles." };
            findings.push(finding(asked, Err(String::new())));
        } else {
            findings.extend(self.demands.rules.iter().map(|rule| rule.check(&trace.steps)));
            findings.extend(self.run_trials(app, &answer).await?);
        }
        Ok(Verdict {
            passed: findings.iter().all(|finding| finding.passed),
            findings,
            diagnostics: trace.diagnostics.iter().map(|it| self.in_answer(it.clone())).collect(),
            tour: tour::tour(&shown, trace, &self.stops),
        })
    }

    async fn run_trials(&self, app: &App, answer: &Program) -> Result<Vec<Finding>, ApiError> {
        let Some(last) = self.demands.trials.last() else { return Ok(Vec::new()) };
        let mut agreed = Ok(());
        for inputs in &self.demands.trials {
            let inputs = freshly_seeded(inputs);
            let wanted = lessons_own(run(app, &self.solution, &inputs, None).await?)?;
            let found = run(app, answer, &inputs, None).await?;
            agreed = found.and_then(|found| self.judge(&wanted, found));
            if let Err(cause) = &mut agreed {
                *cause = match &inputs.typed[..] {
                    [] => format!("When it runs, {cause}."),
                    [only] => format!("Given {only}, {cause}."),
                    [first @ .., last] => {
                        format!("Given {} and {last}, {cause}.", first.join(", "))
                    }
                };
                break;
            }
        }
        let speedup = self.demands.speedup.filter(|_| agreed.is_ok());
        let mut findings = vec![finding("Its results are right.", agreed)];
        if let Some(speedup) = speedup {
            findings.push(self.race(app, answer, last, speedup).await?);
        }
        Ok(findings)
    }

    fn judge(&self, wanted: &Trial, mut found: Trial) -> Result<(), String> {
        // What an answer prints to find its mistakes is its own affair.
        found.run.stderr.clone_from(&wanted.run.stderr);
        if wanted.run.stdout.is_empty() {
            found.run.stdout.clear();
        }
        let sides = [wanted.side("the solution"), found.side("the answer")];
        let agreement = block_in_place(|| agreement::of(sides, self.demands.tolerance));
        objection::to(&agreement, wanted.run.outputs.len()).map_or(Ok(()), Err)
    }

    async fn race(
        &self,
        app: &App,
        answer: &Program,
        inputs: &Inputs,
        wanted: f64,
    ) -> Result<Finding, ApiError> {
        let asked = format!("It is at least {wanted} times as fast as the starting text.");
        let plain = lessons_own(run(app, &self.start, inputs, Some(TIMED_CALLS)).await?)?;
        let finding = match run(app, answer, inputs, Some(TIMED_CALLS)).await? {
            Ok(fast) => {
                let [plain, fast] = [plain, fast].map(|it| it.run.nanos.min.max(1) as f64 / 1e6);
                // Rounded down, so that a miss never reads as the target.
                let speedup = (plain / fast * 10.0).floor() / 10.0;
                let found = format!("{speedup:.1} times: {fast:.3} ms, against {plain:.3} ms.");
                Finding { passed: speedup >= wanted, ..finding(&asked, Err(found)) }
            }
            Err(cause) => finding(&asked, Err(format!("When it is timed, {cause}."))),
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

fn finding(asked: &str, found: Result<(), String>) -> Finding {
    let (html, passed) = (markdown::html(asked), found.is_ok());
    Finding { passed, html, found: found.err().unwrap_or_default(), timed: false }
}

/// No answer can know its random inputs beforehand.
fn freshly_seeded(inputs: &Inputs) -> Inputs {
    let mut inputs = inputs.clone();
    for input in inputs.read.iter_mut().filter(|input| input.fill == Some(Fill::Random)) {
        input.seed = Some(Uuid::new_v4().as_u64_pair().1);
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
async fn run(
    app: &App,
    program: &Program,
    inputs: &Inputs,
    repeat: Option<u32>,
) -> Result<Result<Trial, String>, ApiError> {
    let mut program = program.clone().running(inputs.clone());
    let run = program.options.run.get_or_insert_default();
    (run.repeat, run.whole_outputs) = (repeat, repeat.is_none());
    let mut trace = program.trace(app).await?;
    Ok(match (trace.status, trace.run.take()) {
        (Status::Ok, Some(run)) => Ok(Trial { request: program.options, trace, run }),
        _ => Err(format!("it fails: {}", tour::errors(&trace).trim_end_matches('.'))),
    })
}

fn lessons_own(run: Result<Trial, String>) -> Result<Trial, ApiError> {
    run.map_err(|cause| {
        let message = format!("the lesson's own program for this exercise is at fault, as {cause}");
        ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    })
}
