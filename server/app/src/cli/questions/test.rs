//! `lowerdeck test`

use super::flags::{clear_headway, explained, show_headway};
use crate::cli::{
    limits::LimitFlags,
    local::Local,
    request::{CompileFlags, RunFlags},
    source::name_of,
    terminal::guarded,
};
use anyhow::{Context, ensure};
use clap::Args;
use itertools::Itertools;
use lowerdeck_api::{
    Request,
    question::{Looked, TestReport},
};
use lowerdeck_studies::{
    Runner,
    questions::{make_test, test},
};
use serde::Serialize;
use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

#[derive(Args)]
pub struct TestCommand {
    /// Files with `RUN:` lines; `-` is standard input
    #[arg(required_unless_present = "kernel")]
    file: Vec<PathBuf>,
    /// Print a line of JSON for each file
    #[arg(long)]
    json: bool,
    /// Print a new test of this step of one file, by its name or its number
    #[arg(long, value_name = "STEP", conflicts_with = "json")]
    make: Option<String>,
    #[command(flatten)]
    compile: CompileFlags,
    #[command(flatten)]
    running: RunFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Serialize)]
struct Printed<'a> {
    file: &'a str,
    #[serde(flatten)]
    report: &'a TestReport,
}

impl TestCommand {
    pub async fn execute(self) -> anyhow::Result<ExitCode> {
        let local = Local::new(&self.limits, self.compile.toolchains());
        let request = |file| {
            self.compile.clone().request(
                file,
                self.running.clone().request(),
                &self.limits.limits(),
            )
        };
        let out = &mut guarded(io::stdout());
        if let Some(step) = &self.make {
            ensure!(self.file.len() <= 1, "--make takes one file");
            let file = self.file.first().map(PathBuf::as_path);
            let name = name_of(file, self.compile.kernel.as_deref());
            write!(out, "{}", made(&request(file)?, step, &name, &local).await?)?;
            return Ok(ExitCode::SUCCESS);
        }
        ensure!(!self.file.is_empty(), "--kernel is for --make");
        let mut failed = 0;
        for file in &self.file {
            let name = &name_of(Some(file), None);
            let report = match request(Some(file)) {
                Ok(request) => test(&request, &local, &show_headway).await?,
                Err(error) => TestReport::unresolved(format!("{error:#}")),
            };
            clear_headway();
            failed += usize::from(report.verdict.is_failure());
            match self.json {
                true => writeln!(
                    out,
                    "{}",
                    serde_json::to_string(&Printed { file: name, report: &report })?
                )?,
                false => show(&report, name, out)?,
            }
        }
        if self.file.len() > 1 && !self.json {
            writeln!(out, "\n{failed} of {} failed.", self.file.len())?;
        }
        Ok(u8::from(failed > 0).into())
    }
}

async fn made(request: &Request, step: &str, name: &str, local: &Local) -> anyhow::Result<String> {
    let trace = local.execute(request.clone()).await?;
    let names = || trace.steps.iter().map(|it| &it.name);
    let at = step.parse().ok().or_else(|| names().position(|it| it == step));
    let at = at.with_context(|| {
        format!("no step is named `{step}`. The steps are {}", names().unique().join(", "))
    })?;
    Ok(make_test(request, at, local).await.map_err(|it| explained(it, name))?.text)
}

fn show(report: &TestReport, name: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}: {name}. {}", report.verdict.code(), report.summary)?;
    if !report.verdict.is_failure() {
        return Ok(());
    }
    let is_of_command = |line| report.commands.iter().any(|it| it.line == line);
    let checks = report
        .marks
        .iter()
        .filter(|it| !it.passed && (it.looked.is_some() || !is_of_command(it.line)));
    for command in report.commands.iter().filter(|it| !it.passed) {
        writeln!(out, "{name}:{}: error: RUN: {}", command.line, command.text)?;
        if !checks.clone().any(|it| command.said.contains(&it.message)) {
            command.said.lines().try_for_each(|it| writeln!(out, "  {it}"))?;
        }
    }
    for mark in checks {
        writeln!(out, "{name}:{}: error: {}", mark.line, mark.message)?;
        mark.looked.iter().try_for_each(|it| show_looked(it, out))?;
    }
    Ok(())
}

fn show_looked(Looked { lines, notes }: &Looked, out: &mut dyn Write) -> io::Result<()> {
    for (number, line) in lines {
        writeln!(out, "{number:6} | {line}")?;
        let mut own = notes.iter().filter(|it| it.0 == *number);
        own.try_for_each(|it| writeln!(out, "{:6} ^ {}", "", it.1))?;
    }
    Ok(())
}
