//! `lowerdeck run`

use super::{
    limits::LimitFlags,
    npy, read_text, report,
    request::{CompileFlags, RunFlags},
};
use anyhow::{Context, bail};
use clap::Args;
use itertools::Itertools;
use lowerdeck_api::{Request, RunRequest, Status, StepKind, Trace};
use lowerdeck_worker::{Pool, PoolOptions};
use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
};

#[derive(Args)]
pub struct Run {
    /// MLIR or a template; `-` is standard input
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
    /// Write each step to a numbered file in this folder
    #[arg(long, value_name = "DIR")]
    dump: Option<PathBuf>,
    #[command(flatten)]
    compile: CompileFlags,
    #[command(flatten)]
    running: RunFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Run {
    pub async fn execute(self) -> anyhow::Result<ExitCode> {
        let name = match &self.file {
            Some(file) if file == Path::new("-") => "<stdin>".into(),
            Some(file) => file.display().to_string(),
            None => format!("{}.mlir.tmpl", self.compile.kernel.as_deref().unwrap_or_default()),
        };
        let source = self.file.as_deref().map(read_text).transpose()?;
        let (may_run, files) = (!self.running.no_run, self.running.output.clone());
        let request = self.compile.request(source, self.running.request());

        let limits = self.limits.limits();
        let pool = Pool::new(PoolOptions {
            limits,
            workers: 1,
            queue: 0,
            cache_bytes: u64::MAX,
            warm_up: false,
        });
        let submit = async |request: &Request| {
            pool.admit(Arc::new(request.clone()))?.execute(&mut |_| ()).await
        };
        let mut trace = submit(&request).await?;
        if may_run && request.run.is_none() && runs_by_itself(&trace) && request.cpu.is_none() {
            let run = Some(RunRequest::default());
            trace = Trace { cached: false, ..submit(&Request { run, ..request }).await? };
        }

        if let Some(folder) = &self.dump {
            dump(&trace, folder)
                .with_context(|| format!("cannot write to {}", folder.display()))?;
        }
        report::diagnostics(&trace, &name, &mut io::stderr().lock())?;
        if let Some(run) =
            trace.run.as_ref().filter(|_| trace.status == Status::Ok && !files.is_empty())
        {
            npy::write_all(&files, &run.outputs)?;
        }
        let (status, out) = (trace.status, &mut io::stdout().lock());
        if self.json {
            serde_json::to_writer(
                &mut *out,
                &if self.inline_text { trace } else { trace.without_text() },
            )?;
            writeln!(out)?;
        } else {
            match &self.print_after[..] {
                [] => report::passes(&trace, out)?,
                passes => print_after(&trace, passes, out)?,
            }
            trace.run.iter().try_for_each(|run| report::run(run, out))?;
        }
        Ok(if status == Status::Ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// It reached machine code, and its entry takes nothing.
fn runs_by_itself(trace: &Trace) -> bool {
    let entry =
        trace.functions.iter().find(|function| Some(&function.name) == trace.entry.as_ref());
    trace.steps.last().is_some_and(|step| step.kind == StepKind::Asm)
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
                .filter(|_| step.pending.is_empty());
            let ends_named = entry.is_some_and(|entry| entry.split('{').next() == Some(pass));
            step.name == pass
                || ends_named
                || pass == "all"
                || (pass == "last" && index + 1 == trace.steps.len())
        });
        let before = chosen.len();
        chosen.extend(steps);
        if chosen.len() == before && trace.status == Status::Ok {
            let names = trace.steps.iter().map(|step| &step.name).unique().join(", ");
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

fn dump(trace: &Trace, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let width = trace.steps.len().to_string().len().max(2);
    for (index, step) in trace.steps.iter().enumerate() {
        let extension = match step.kind {
            StepKind::Source | StepKind::Mlir => "mlir",
            StepKind::LlvmIr => "ll",
            StepKind::Asm => "s",
            StepKind::Ptx => "ptx",
        };
        // The name comes from the job, so it must not be able to name a path.
        let name: String = step
            .name
            .chars()
            .take(80)
            .map(|c| if c.is_ascii_alphanumeric() { c } else { '-' })
            .collect();
        fs::write(
            folder.join(format!("{index:0width$}-{name}.{extension}")),
            step.text.as_deref().unwrap_or_default(),
        )?;
    }
    Ok(())
}
