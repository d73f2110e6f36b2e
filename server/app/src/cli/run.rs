//! `lowerdeck run`

use super::{
    expect::{self, ExpectFlags},
    limits::LimitFlags,
    local::Local,
    npy, profile,
    replay::{self, ReplayFlags},
    report,
    request::{CompileFlags, RunFlags},
    source::name_of,
    terminal::{guarded, printable},
};
use crate::export::{archive, opt_command};
use anyhow::{Context, bail, ensure};
use clap::Args;
use itertools::Itertools;
use lowerdeck_api::{
    Language, Request, RunRequest, Status, StepKind, Trace,
    agreement::{Agreement, Tolerance},
};
use lowerdeck_studies::{Runner, agreement};
use serde::Serialize;
use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

#[derive(Args)]
pub struct Run {
    /// MLIR, a template, a GraphDef, or the URL of a link; `-` is standard input
    #[arg(required_unless_present = "kernel")]
    file: Option<PathBuf>,
    /// Print the trace as the API gives it
    #[arg(long, conflicts_with = "print_after")]
    json: bool,
    /// With --json, include each step's text
    #[arg(long, requires = "json")]
    inline_text: bool,
    /// Print the text after this pass in place of the list of passes; also `all` and `last`
    #[arg(long, value_name = "PASS", value_delimiter = ',', allow_hyphen_values = true)]
    print_after: Vec<String>,
    /// Print the mlir-opt command that makes the same steps, in place of the list of passes
    #[arg(long, conflicts_with_all = ["json", "print_after"])]
    print_command: bool,
    /// Print the transform script that `auto` wrote, for --rewrites, in place of the list of passes
    #[arg(long, conflicts_with_all = ["json", "print_after", "print_command"])]
    print_schedule: bool,
    /// Write each step to a numbered file in this folder, with a reproducer
    #[arg(long, value_name = "DIR")]
    dump: Option<PathBuf>,
    #[command(flatten)]
    compile: CompileFlags,
    #[command(flatten)]
    running: RunFlags,
    #[command(flatten)]
    expect: ExpectFlags,
    #[command(flatten)]
    replay: ReplayFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

/// What `--json` prints.
#[derive(Serialize)]
struct Printed<'a> {
    #[serde(flatten)]
    trace: &'a Trace,
    /// With `--expect`.
    #[serde(skip_serializing_if = "Option::is_none")]
    agreement: Option<&'a Agreement>,
}

impl Run {
    pub async fn execute(self) -> anyhow::Result<ExitCode> {
        let name = name_of(self.file.as_deref(), self.compile.kernel.as_deref());
        let link = self.replay.fetch(self.file.as_deref())?;
        let file = self.file.as_deref().filter(|_| link.is_none());
        let (may_run, files) = (!self.running.no_run, self.running.output.clone());
        let local = Local::new(&self.limits, self.compile.toolchains());
        let mut request =
            self.compile.request(file, self.running.request(), &self.limits.limits())?;
        if let Some(link) = &link {
            request = replay::request(link, &request)?;
            request.run.take_if(|_| !may_run);
        }
        let (expected, tolerance) = (self.expect.read()?, self.expect.tolerance()?);
        ensure!(
            tolerance == Tolerance::default() || !expected.is_empty() || link.is_some(),
            "--rtol and --atol need something to compare with: --expect, or a link"
        );
        let shows_whole = request.run.as_ref().is_some_and(|run| run.whole_outputs);
        if !expected.is_empty() {
            request.run.get_or_insert_default().whole_outputs = true;
        }

        let mut trace = local.execute(request.clone()).await?;
        if may_run
            && link.is_none()
            && !self.print_command
            && !self.print_schedule
            && runs_by_itself(&request, &trace)
        {
            let run = Some(RunRequest::default());
            let ran = local.execute(Request { run, ..request.clone() }).await?;
            trace = Trace { cached: false, ..ran };
        }

        if let Some(folder) = &self.dump {
            dump(&request, &trace, folder)
                .with_context(|| format!("cannot write to {}", folder.display()))?;
        }
        report::diagnostics(&trace, &name, &mut guarded(io::stderr().lock()))?;
        if let Some(run) =
            trace.run.as_ref().filter(|_| trace.status == Status::Ok && !files.is_empty())
        {
            npy::write_all(&files, &run.outputs)?;
        }
        let as_expected = match &trace.run {
            Some(run) if trace.status == Status::Ok && !expected.is_empty() => {
                Some(agreement::with_expected(&expected, &run.outputs, tolerance))
            }
            _ => None,
        };
        let as_linked = match &link {
            Some(link) => replay::agreement(link, (&request, &trace), tolerance, &local).await?,
            None => None,
        };
        if let Some(run) = trace.run.as_mut().filter(|_| !shows_whole) {
            run.tensors_mut().for_each(|tensor| *tensor = tensor.abridged());
        }

        let (status, out) = (trace.status, &mut guarded(io::stdout().lock()));
        if self.json {
            let shown = if self.inline_text { trace.clone() } else { trace.clone().without_text() };
            serde_json::to_writer(
                &mut *out,
                &Printed { trace: &shown, agreement: as_expected.as_ref() },
            )?;
            writeln!(out)?;
        } else if self.print_command {
            ensure!(request.language != Language::Log, "a log's passes have no command");
            let registry = local.0.passes().await?.context("no job could list the passes")?;
            let command = opt_command(&request, &trace, &registry);
            command.caveats.iter().for_each(|caveat| {
                eprintln!("{}", printable(&format!("{name}: warning: {caveat}")))
            });
            writeln!(out, "{}", command.text)?;
        } else if self.print_schedule {
            let schedule = trace.steps.iter().find_map(|step| step.schedule.as_ref());
            let schedule = schedule.context(
                "there is no schedule. `auto` writes one for large linalg ops on a CPU, \
                 and it can be printed if there are no --rewrites",
            )?;
            writeln!(out, "// Give it as --rewrites, with --pipeline '{}'", schedule.pipeline)?;
            write!(out, "{}", schedule.script)?;
        } else {
            match &self.print_after[..] {
                [] => report::passes(&trace, out)?,
                passes => print_after(&trace, passes, out)?,
            }
            let function = trace.called(request.run.as_ref().and_then(|run| run.entry.as_deref()));
            let outputs = function.map_or(&[][..], |it| &it.outputs);
            trace.run.iter().try_for_each(|run| report::run(run, outputs, out))?;
            let found = trace.run.as_ref().and_then(|run| run.profile.as_ref());
            found.iter().try_for_each(|it| profile::show(it, &trace, out))?;
        }
        // JSON, IR and commands are for other programs to read.
        let is_for_programs =
            self.json || self.print_command || self.print_schedule || !self.print_after.is_empty();
        let mut said: &mut dyn Write = if is_for_programs { &mut io::stderr() } else { out };
        if let Some(link) = &link {
            replay::report(link, &trace, as_linked.as_ref(), &mut said)?;
        }
        if let Some(agreement) = as_expected.as_ref().filter(|_| !self.json) {
            expect::report(agreement, &mut said)?;
        }
        let agrees = as_expected.map_or(expected.is_empty(), |it| it.verdict.agrees());
        Ok(if status == Status::Ok && agrees { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// No run was asked for, but it reached machine code for this CPU, and its entry takes nothing.
pub fn runs_by_itself(request: &Request, trace: &Trace) -> bool {
    let entry =
        trace.functions.iter().find(|function| Some(&function.name) == trace.entry.as_ref());
    request.run.is_none()
        && request.cpu.is_none()
        && trace.steps.last().is_some_and(|step| step.kind == StepKind::Asm)
        && entry.is_some_and(|entry| entry.inputs.is_empty())
}

fn print_after(trace: &Trace, passes: &[String], out: &mut impl Write) -> anyhow::Result<()> {
    let mut chosen = Vec::new();
    for pass in passes.iter().map(|pass| pass.trim_start_matches('-')) {
        let steps = trace.steps.iter().enumerate().filter(|(index, step)| {
            // A named pipeline stands for its last pass.
            let entry = step
                .pass_index
                .and_then(|at| trace.passes.get(at))
                .filter(|_| step.pending.is_empty() && !step.is_inside_a_script());
            let ends_named = entry.is_some_and(|entry| entry.split('{').next() == Some(pass));
            step.name == pass
                || ends_named
                || pass == "all"
                || (pass == "last" && index + 1 == trace.steps.len())
        });
        let before = chosen.len();
        chosen.extend(steps);
        if chosen.len() == before && trace.status == Status::Ok {
            let names = printable(&trace.steps.iter().map(|step| &step.name).unique().join(", "));
            bail!("no step is named `{pass}`. The steps are {names}");
        }
    }
    for (index, step) in chosen.iter().sorted_by_key(|(index, _)| index).dedup_by(|a, b| a.0 == b.0)
    {
        if chosen.len() > 1 {
            writeln!(out, "// -----// IR Dump After {} (step {index}) //----- //", step.name)?;
        }
        out.write_all(step.text.as_deref().unwrap_or_default().as_bytes())?;
    }
    Ok(())
}

fn dump(request: &Request, trace: &Trace, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut files = archive::step_files(request, trace).into_iter();
    files.try_for_each(|(name, text)| fs::write(folder.join(name), &*text))
}
