//! `lowerdeck reduce`

use super::{
    bisect,
    flags::{QuestionFlags, explained, show_headway, show_inputs},
};
use crate::{
    cli::{report, terminal::guarded},
    export::bug_report,
};
use clap::Args;
use lowerdeck_api::question::Reduction;
use lowerdeck_studies::questions::reduce;
use std::{
    io::{self, Write},
    process::ExitCode,
};

#[derive(Args)]
pub struct ReduceCommand {
    /// Print the Markdown of a bug report in place of the source
    #[arg(long, conflicts_with = "json")]
    report: bool,
    #[command(flatten)]
    flags: QuestionFlags,
}

impl ReduceCommand {
    pub async fn execute(self) -> anyhow::Result<ExitCode> {
        let Self { flags, report } = self;
        let (request, local) = (flags.request(flags.file.as_deref())?, flags.local(None));
        let found = reduce(&request, flags.tolerance()?, &local, &show_headway).await;
        let mut found = found.map_err(|it| explained(it, &flags.name()))?;
        if report || flags.json {
            let registry = local.0.passes().await?.unwrap_or_default();
            found.answer.report = bug_report(&found.answer, &found.shown[0].1, &registry);
        }
        let found = &found.answer;
        flags.print(found, |out| match report {
            true => write!(out, "{}", found.report),
            false => {
                tell(found, &mut guarded(io::stderr().lock()))?;
                write!(out, "{}", found.request.source.as_deref().unwrap_or_default())
            }
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

/// The source stands alone on the standard output, to be saved.
fn tell(found: &Reduction, said: &mut dyn Write) -> io::Result<()> {
    writeln!(said, "{}", found.summary)?;
    writeln!(said, "The pipeline: {}", found.request.pipeline.as_deref().unwrap_or("auto"))?;
    if let Some(failure) = &found.failure {
        writeln!(said, "{failure}")?;
        report::backtrace(failure, said)?;
    }
    found.bisection.iter().try_for_each(|it| bisect::show(it, said))?;
    found.request.run.iter().try_for_each(|it| show_inputs(&it.inputs, said))?;
    writeln!(said)
}
