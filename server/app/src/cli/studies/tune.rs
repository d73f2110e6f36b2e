//! `lowerdeck tune`

use super::flags::StudyFlags;
use crate::cli::{progress::Progress, terminal::printable};
use anyhow::bail;
use clap::Args;
use itertools::Itertools;
use lowerdeck_api::tune::Tune;
use lowerdeck_studies::Tuner;
use std::{
    io::{self, Write},
    process::ExitCode,
    time::Duration,
};

#[derive(Args)]
pub struct TuneCommand {
    #[command(flatten)]
    flags: StudyFlags,
}

impl TuneCommand {
    pub async fn execute(self) -> anyhow::Result<ExitCode> {
        let tune = self.flags.study(
            async |subject, local| {
                let mut tuner = Tuner::start(&subject, local).await?;
                while !tuner.so_far().finished {
                    let (tune, progress) = (tuner.so_far(), Progress::of(tuner.so_far().planned));
                    progress.show(tune.tries.len(), &format!("tries, best {:.2} times", tune.gain));
                    tuner.advance(local).await;
                }
                Ok(tuner.so_far().clone())
            },
            show,
        );
        match tune.await?.obstacle {
            Some(obstacle) => bail!("the search ended early: {}", printable(&obstacle.message)),
            None => Ok(ExitCode::SUCCESS),
        }
    }
}

/// The pipeline stands alone on the standard output, to be given to `--pipeline`.
fn show(tune: &Tune, out: &mut dyn Write) -> io::Result<()> {
    let (mut said, best) = (io::stderr().lock(), &tune.tries[tune.best]);
    if !tune.inputs.0.is_empty() {
        writeln!(said, "On {}.", tune.inputs.0.iter().map(|input| &input.text).join(" and "))?;
    }
    for it in &tune.tries {
        let time =
            it.nanos.map_or("-".into(), |nanos| format!("{:.1?}", Duration::from_nanos(nanos)));
        let fault = it.fault.as_ref().map(|fault| format!(": {fault}")).unwrap_or_default();
        writeln!(said, "{time:>9}  {}", printable(&(tune.changes(it) + &fault)))?;
    }
    writeln!(said, "\nBest: {}, {:.2} times as fast.", printable(&tune.changes(best)), tune.gain)?;
    writeln!(out, "{}", printable(&best.pipeline))
}
