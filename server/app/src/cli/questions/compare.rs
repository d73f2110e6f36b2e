//! `lowerdeck compare`

use super::flags::{QuestionFlags, or_trouble, show_agreement, show_headway, show_inputs};
use crate::cli::toolchains::Choice;
use anyhow::ensure;
use clap::Args;
use lowerdeck_api::{
    Request,
    question::{Comparison, Outcome, Timing},
};
use lowerdeck_studies::questions::compare;
use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
    time::Duration,
};

#[derive(Args)]
pub struct CompareCommand {
    #[command(flatten)]
    flags: QuestionFlags,
    /// B's source [default: the same]
    #[arg(help_heading = "The other side")]
    other: Option<PathBuf>,
    /// B's pipeline [default: the same]
    #[arg(
        long,
        value_name = "PASSES",
        allow_hyphen_values = true,
        help_heading = "The other side"
    )]
    other_pipeline: Option<String>,
    /// B's toolchain [default: the same]
    #[arg(long, value_name = "NAME[=PATH]", help_heading = "The other side")]
    other_toolchain: Option<Choice>,
}

impl CompareCommand {
    pub async fn execute(self) -> ExitCode {
        or_trouble(self.answer().await)
    }

    async fn answer(&self) -> anyhow::Result<ExitCode> {
        let Self { flags, other, other_pipeline, other_toolchain } = self;
        ensure!(
            other.is_some() || other_pipeline.is_some() || other_toolchain.is_some(),
            "give another file, --other-pipeline or --other-toolchain"
        );
        let a = flags.request(flags.file.as_deref())?;
        let b = if other.is_some() { flags.request(other.as_deref())? } else { a.clone() };
        let b = Request {
            pipeline: other_pipeline.clone().or(b.pipeline),
            toolchain: other_toolchain.as_ref().map(|it| it.name.clone()).or(b.toolchain),
            ..b
        };
        let local = flags.local(other_toolchain.as_ref());
        let found = compare([a, b], flags.tolerance()?, &local, &show_headway).await?.answer;
        flags.print(&found, |out| show(&found, out))?;
        Ok(ExitCode::from(match found.outcome {
            Outcome::Agree => 0,
            Outcome::Differ => 1,
            Outcome::NotRun => 2,
        }))
    }
}

fn show(found: &Comparison, out: &mut dyn Write) -> io::Result<()> {
    for (name, failure) in ["A", "B"].iter().zip(&found.failures) {
        failure.iter().try_for_each(|it| writeln!(out, "{name} did not run: {it}"))?;
    }
    if let Some(agreement) = &found.agreement {
        writeln!(out, "{}", agreement.summary)?;
        show_agreement(agreement, out)?;
    }
    show_inputs(&found.inputs, out)?;
    if let Some(times) = found.times {
        writeln!(out, "\n{}", found.speed)?;
        for (name, Timing { median, low, high, turns }) in ["A", "B"].iter().zip(times) {
            let [median, low, high] = [median, low, high].map(Duration::from_nanos);
            writeln!(
                out,
                "  {name}: {median:.1?}, from {low:.1?} to {high:.1?} over {turns} turns"
            )?;
        }
    }
    let Some(change) = &found.first_difference else {
        return writeln!(out, "\nEvery step has the same text.");
    };
    writeln!(out, "\n{}", change.text)?;
    change.parting.iter().try_for_each(|it| {
        writeln!(out, "  line {} in A: {}\n  line {0} in B: {}", it.line, it.lines[0], it.lines[1])
    })
}
