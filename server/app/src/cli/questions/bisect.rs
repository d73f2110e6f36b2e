//! `lowerdeck bisect`

use super::flags::{
    QuestionFlags, explained, or_trouble, show_agreement, show_headway, show_inputs,
};
use clap::Args;
use lowerdeck_api::question::Bisection;
use lowerdeck_studies::questions::bisect;
use std::{
    io::{self, Write},
    process::ExitCode,
};

#[derive(Args)]
pub struct BisectCommand {
    #[command(flatten)]
    flags: QuestionFlags,
}

impl BisectCommand {
    pub async fn execute(self) -> ExitCode {
        or_trouble(self.answer().await)
    }

    async fn answer(&self) -> anyhow::Result<ExitCode> {
        let Self { flags } = self;
        let (request, local) = (flags.request(flags.file.as_deref())?, flags.local(None));
        let found = bisect(&request, flags.tolerance()?, false, &local, &show_headway).await;
        let found = found.map_err(|it| explained(it, &flags.name()))?.answer;
        flags.print(&found, |out| show(&found, out))?;
        Ok(u8::from(found.changed_by.is_some()).into())
    }
}

pub fn show(found: &Bisection, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", found.summary)?;
    found.failure.iter().try_for_each(|it| writeln!(out, "  {it}"))?;
    found.agreement.iter().try_for_each(|it| show_agreement(it, out))?;
    show_inputs(&found.inputs, out)?;
    if found.diff.is_empty() { Ok(()) } else { write!(out, "\n{}", found.diff) }
}
