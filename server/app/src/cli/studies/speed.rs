//! `lowerdeck speed`

use super::flags::StudyFlags;
use crate::cli::figures::three_digits;
use clap::Args;
use lowerdeck_api::{Target, study::Speed};
use lowerdeck_studies::{Timed, counted};
use std::{
    io::{self, Write},
    process::ExitCode,
    time::Duration,
};

#[derive(Args)]
pub struct SpeedCommand {
    #[command(flatten)]
    flags: StudyFlags,
}

impl SpeedCommand {
    pub async fn execute(self) -> anyhow::Result<ExitCode> {
        let speed = self.flags.study(
            async |subject, local| {
                lowerdeck_studies::speed(&Timed::of(subject, local).await?, local).await
            },
            show,
        );
        speed.await.map(|_| ExitCode::SUCCESS)
    }
}

fn show(speed: &Speed, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{:6}  {:>10}  {:>8}  {:>10}", "", "median", "GB/s", "elements/s")?;
    let elements = format!("{:>12}", three_digits(speed.kernel.elements_per_second));
    for (name, rate, elements) in [("kernel", speed.kernel, &*elements), ("copy", speed.copy, "")] {
        let time = format!("{:.1?}", Duration::from_nanos(rate.nanos));
        let bytes = three_digits(rate.gigabytes_per_second);
        writeln!(out, "{name:6}  {time:>10}  {bytes:>8}{elements}")?;
    }
    let (whose, means) = match speed.target {
        Target::Gpu => ("card", "the card".to_owned()),
        Target::Cpu => ("machine", format!("up to {}", counted(speed.threads.into(), "thread"))),
    };
    writeln!(out, "\n{:.0}% of this {whose}'s copy rate.", 100.0 * speed.share_of_copy)?;
    let bytes = counted(speed.kernel.bytes, "byte");
    writeln!(out, "Each reads and writes {bytes} in a call, on {means}.")
}
