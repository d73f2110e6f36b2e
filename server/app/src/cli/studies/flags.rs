//! What the studies' commands take, and how they end.

use crate::cli::{
    limits::LimitFlags,
    local::Local,
    report,
    request::{CompileFlags, RunFlags},
    source::name_of,
    terminal::{guarded, printable},
};
use anyhow::{bail, ensure};
use clap::Args;
use lowerdeck_studies::{Obstacle, StudyError, Subject};
use serde::Serialize;
use std::{
    io::{self, Write},
    path::PathBuf,
};

#[derive(Args)]
pub struct StudyFlags {
    /// A template, or other MLIR; `-` is standard input
    #[arg(required_unless_present = "kernel")]
    file: Option<PathBuf>,
    /// Print the answer as the API gives it
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    compile: CompileFlags,
    #[command(flatten)]
    running: RunFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

impl StudyFlags {
    /// Prints what `study` finds: as JSON, or by `show`.
    pub async fn study<T: Serialize>(
        self,
        study: impl AsyncFnOnce(Subject, &Local) -> Result<T, StudyError<anyhow::Error>>,
        show: impl FnOnce(&T, &mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<T> {
        ensure!(self.running.output.is_empty(), "--output is for `lowerdeck run`");
        ensure!(!self.running.no_run, "--no-run is for `lowerdeck run`");
        let name = name_of(self.file.as_deref(), self.compile.kernel.as_deref());
        let local = Local::new(&self.limits, self.compile.toolchains());
        let request = self.compile.request(
            self.file.as_deref(),
            self.running.request(),
            &self.limits.limits(),
        )?;
        let found = async { study(Subject::compile(request, &local).await?, &local).await };
        let found = match found.await {
            Ok(found) => found,
            Err(StudyError::Runner(error)) => return Err(error),
            Err(StudyError::Obstacle(Obstacle::Failed(trace))) => {
                report::diagnostics(&trace, &name, &mut guarded(io::stderr().lock()))?;
                bail!("{name} must compile and run before it can be studied");
            }
            Err(StudyError::Obstacle(obstacle @ Obstacle::TooFewElements { .. })) => {
                bail!("{obstacle} Give a larger --input, such as random:1024x1024, or none.");
            }
            Err(StudyError::Obstacle(obstacle)) => bail!(printable(&obstacle.to_string())),
        };
        let out = &mut guarded(io::stdout().lock());
        match self.json {
            true => writeln!(out, "{}", serde_json::to_string(&found)?)?,
            false => show(&found, out)?,
        }
        Ok(found)
    }
}
