//! The steps that a lesson stops at, and what they show of a trace.

use crate::{
    fault::{Cause, Fault},
    host::Host,
    markdown,
    missing::Missing,
    program::Program,
};
use itertools::Itertools;
use lowerdeck_api::{
    Diagnostic, Run, Status, Step, StepIndex, StepKind, Trace,
    lesson::{self, Code, Sight, Tour},
};
use regex::Regex;
use std::sync::LazyLock;

/// The last MLIR step, whatever it is called.
pub const LAST: &str = "result";

const SHOWN_ELEMENTS: usize = 256;

pub struct Example {
    pub(crate) program: Program,
    /// What its time is held against.
    pub(crate) before: Option<Program>,
    /// It is there to show an error.
    pub(crate) fails: bool,
    pub(crate) stops: Vec<Stop>,
}

impl Example {
    pub async fn tour<H: Host>(&self, host: &H) -> Result<Tour, H::Error> {
        let trace = self.program.trace(host).await?;
        let surprise = match (trace.status, self.fails) {
            (Status::Error, false) => Some(format!("This example fails: {}", errors(&trace))),
            (Status::Ok, true) => Some("This example should fail, and does not.".into()),
            _ => None,
        };
        let mut tour = tour(&self.program, trace, &self.stops);
        if let Some((before, run)) = self.before.as_ref().zip(tour.run.as_ref()) {
            let earlier = before.trace(host).await?.run;
            tour.gain = earlier.map(|it| it.nanos.min as f64 / run.nanos.min.max(1) as f64);
        }
        for sight in &mut tour.sights {
            sight.problem = surprise.clone().or(sight.problem.take());
        }
        Ok(tour)
    }
}

#[derive(Default)]
pub struct Stop {
    step: String,
    is_diff: bool,
    /// The lines that have one of these are lit, and the view opens at the first one's.
    marks: Vec<String>,
    html: String,
}

impl Stop {
    /// Reads a list's item: "- `cse` diff at `arith.addi`, `return`: A sentence."
    pub fn parse(line: usize, item: &str) -> Result<Self, Fault> {
        static ITEM: LazyLock<Regex> = LazyLock::new(|| {
            let head = r"`([^`]+)`(\s+diff)?(?:\s+at((?:\s*`[^`]+`,?)+))?";
            Regex::new(&format!(r"(?si)^\s*[-*+]\s+{head}\s*:(.*)$")).expect("a valid pattern")
        });
        let parts = ITEM.captures(item).ok_or(Fault::at(line, Cause::Stop))?;
        let marks = parts.get(3).map_or("", |marks| marks.as_str()).split('`').skip(1).step_by(2);
        Ok(Self {
            step: parts[1].trim().into(),
            is_diff: parts.get(2).is_some(),
            marks: marks.map(str::to_owned).collect(),
            html: markdown::html(&parts[4].lines().map(str::trim_start).join("\n")),
        })
    }

    pub fn by_default() -> Vec<Self> {
        ["source", LAST].map(|step| Self { step: step.into(), ..Self::default() }).into()
    }

    pub fn sentences(stops: &[Self]) -> Vec<lesson::Stop> {
        stops
            .iter()
            .map(|it| lesson::Stop { step: it.step.clone(), html: it.html.clone() })
            .collect()
    }

    fn sight(&self, program: &Program, trace: &Trace) -> Result<Sight, Missing> {
        let mut sight = match &*self.step {
            "run" if trace.run.is_none() => return Err(Missing::Run),
            "run" => return Ok(Sight::default()),
            "rewrites" => {
                let code = program.rewrites().ok_or(Missing::Rewrites)?;
                Sight { code: Some(code), ..Sight::default() }
            }
            "error" if trace.status == Status::Ok => return Err(Missing::Error),
            "error" => {
                let placed = trace.diagnostics.iter().filter(|it| !it.in_rewrites);
                Sight {
                    code: trace.steps.first().map(|source| program.code_of(source)),
                    lit: placed.filter_map(|it| it.line).collect(),
                    messages: trace.diagnostics.iter().map(with_line).collect(),
                    ..Sight::default()
                }
            }
            name => self.at_step(program, &trace.steps, find(&trace.steps, name)?),
        };
        let Code { text, .. } = sight.code.clone().unwrap_or_default();
        for mark in &self.marks {
            let lines = text.lines().positions(|line| line.contains(mark)).map(|index| index + 1);
            let before = sight.lit.len();
            sight.lit.extend(lines);
            if sight.lit.len() == before {
                sight.problem = Some(format!("No line of this step has `{mark}`."));
            }
        }
        Ok(sight)
    }

    fn at_step(&self, program: &Program, steps: &[Step], index: StepIndex) -> Sight {
        let (step, earlier) = (&steps[index], &steps[..index]);
        let namesakes = earlier.iter().filter(|it| it.name == step.name).count();
        let place = format!("step {index} of {}", steps.len() - 1);
        Sight {
            step: match namesakes {
                0 => step.name.clone(),
                _ => format!("{}.{}", step.name, namesakes + 1),
            },
            place: if step.pass_index.is_some() { place } else { String::new() },
            code: Some(program.code_of(step)),
            before: earlier
                .iter()
                .rfind(|it| step.is_inside_a_script() || !it.is_inside_a_script())
                .filter(|_| self.is_diff)
                .and_then(|it| it.text.clone()),
            ..Sight::default()
        }
    }
}

pub fn tour(program: &Program, trace: Trace, stops: &[Stop]) -> Tour {
    let missing = |it: Missing| Sight { problem: Some(it.to_string()), ..Sight::default() };
    Tour {
        sights: stops.iter().map(|it| it.sight(program, &trace).unwrap_or_else(missing)).collect(),
        request: program.request(),
        source: trace.steps.first().and_then(|step| step.text.clone()).unwrap_or_default(),
        inputs: program.inputs.typed.clone(),
        plot: program.plot.clone(),
        run: trace.run.map(|run| if program.plot.is_empty() { abridged(run) } else { run }),
        gain: None,
        gpu: trace.gpu,
    }
}

/// A large result is there to be timed, and its numbers would be most of what the page loads.
fn abridged(mut run: Run) -> Run {
    let written = run.written.iter_mut().map(|it| &mut it.tensor);
    for tensor in run.outputs.iter_mut().chain(written) {
        if tensor.elements().len() > SHOWN_ELEMENTS {
            tensor.first = Some(tensor.elements().first(SHOWN_ELEMENTS));
            tensor.data = None;
        }
    }
    run
}

fn with_line(Diagnostic { line, message, .. }: &Diagnostic) -> String {
    line.map_or(message.clone(), |line| format!("Line {line}: {message}"))
}

/// `cse.2` is the second step that is called `cse`.
pub fn find(steps: &[Step], key: &str) -> Result<StepIndex, Missing> {
    let numbered = key.rsplit_once('.').and_then(|(name, n)| Some((name, n.parse().ok()?)));
    let (name, number): (_, usize) = numbered.unwrap_or((key, 1));
    let found = match name {
        LAST => steps.iter().rposition(|step| step.kind == StepKind::Mlir),
        _ => steps.iter().positions(|step| step.name == name).nth(number.wrapping_sub(1)),
    };
    found.ok_or_else(|| {
        let names = steps.iter().map(|step| &step.name).unique().cloned().collect();
        Missing::Step { key: key.into(), names }
    })
}

pub fn errors(trace: &Trace) -> String {
    trace.diagnostics.iter().filter(|it| it.is_error()).map(|it| &it.message).join("\n")
}
