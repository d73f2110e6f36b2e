//! What the questions' commands take, and how they print.

use crate::cli::{
    expect::ToleranceFlags,
    limits::LimitFlags,
    local::Local,
    progress::Progress,
    report,
    request::{CompileFlags, RunFlags},
    source::name_of,
    terminal::{guarded, printable},
    toolchains::{self, Choice},
};
use anyhow::{anyhow, ensure};
use clap::Args;
use lowerdeck_api::{
    Input, Request,
    agreement::{Agreement, Spot, Tolerance},
    question::Headway,
};
use lowerdeck_studies::{Obstacle, StudyError};
use serde::Serialize;
use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

/// Inputs whose JSON is longer are not printed.
const MAX_INPUT_BYTES: usize = 600;

#[derive(Args, Clone)]
pub struct QuestionFlags {
    /// MLIR, a template or a GraphDef; `-` is standard input
    #[arg(required_unless_present = "kernel")]
    pub file: Option<PathBuf>,
    /// Print the answer as the API gives it
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub compile: CompileFlags,
    #[command(flatten)]
    running: RunFlags,
    #[command(flatten, next_help_heading = "Comparing the outputs")]
    tolerance: ToleranceFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

impl QuestionFlags {
    pub fn name(&self) -> String {
        name_of(self.file.as_deref(), self.compile.kernel.as_deref())
    }

    pub fn local(&self, other: Option<&Choice>) -> Local {
        Local::new(&self.limits, toolchains::offered(self.compile.toolchain.iter().chain(other)))
    }

    pub fn tolerance(&self) -> anyhow::Result<Tolerance> {
        self.tolerance.given()
    }

    pub fn request(&self, file: Option<&Path>) -> anyhow::Result<Request> {
        ensure!(self.running.output.is_empty(), "--output is for `lowerdeck run`");
        self.compile.clone().request(file, self.running.clone().request(), &self.limits.limits())
    }

    /// As JSON, or by `show`.
    pub fn print<T: Serialize>(
        &self,
        answer: &T,
        show: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        clear_headway();
        let out = &mut guarded(io::stdout().lock());
        match self.json {
            true => writeln!(out, "{}", serde_json::to_string(answer)?)?,
            false => show(out)?,
        }
        Ok(())
    }
}

pub fn show_headway(Headway { done, planned, doing }: Headway) {
    Progress::show_once(done, planned, &printable(&doing));
}

pub fn clear_headway() {
    Progress::of(0).clear();
}

/// Prints the diagnostics of a program that did not compile or run.
pub fn explained(error: StudyError<anyhow::Error>, name: &str) -> anyhow::Error {
    clear_headway();
    match error {
        StudyError::Runner(error) => error,
        StudyError::Obstacle(Obstacle::Failed(trace)) => {
            let printed = report::diagnostics(&trace, name, &mut guarded(io::stderr().lock()));
            printed.map_or_else(Into::into, |()| anyhow!("{name} must compile and run first"))
        }
        StudyError::Obstacle(obstacle) => anyhow!(printable(&obstacle.to_string())),
    }
}

/// For a command whose status of 1 is an answer: any trouble is 2.
pub fn or_trouble(ended: anyhow::Result<ExitCode>) -> ExitCode {
    ended.unwrap_or_else(|error| {
        eprintln!("lowerdeck: error: {}", crate::cli::wording::worded(&format!("{error:#}")));
        ExitCode::from(2)
    })
}

pub fn show_agreement(agreement: &Agreement, out: &mut dyn Write) -> io::Result<()> {
    for finding in &agreement.findings {
        writeln!(out, "  {}", finding.text)?;
        let tally = finding.tally.iter().filter(|it| !it.next.is_empty());
        for Spot { index, values: [a, b], .. } in
            tally.flat_map(|it| it.first.iter().chain(&it.next))
        {
            writeln!(out, "    {index:?}: {a}, against {b}")?;
        }
    }
    Ok(())
}

pub fn show_inputs(inputs: &[Input], out: &mut dyn Write) -> io::Result<()> {
    match serde_json::to_string(inputs)? {
        _ if inputs.is_empty() => Ok(()),
        json if json.len() <= MAX_INPUT_BYTES => writeln!(out, "With --inputs '{json}'"),
        _ => writeln!(out, "With inputs of its own choosing, which --json gives."),
    }
}
