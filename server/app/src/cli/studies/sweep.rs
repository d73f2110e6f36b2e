//! `lowerdeck sweep`

use super::flags::StudyFlags;
use crate::cli::figures::three_digits;
use crate::cli::{progress::Progress, terminal::printable};
use anyhow::bail;
use clap::Args;
use itertools::Itertools;
use lowerdeck_api::study::{Sweep, SweepPoint, Tuning};
use lowerdeck_studies::{Sweeper, Timed};
use lowerdeck_tensorflow::kernels;
use std::{
    io::{self, Write},
    process::ExitCode,
};

#[derive(Args)]
pub struct SweepCommand {
    #[command(flatten)]
    flags: StudyFlags,
}

impl SweepCommand {
    pub async fn execute(self) -> anyhow::Result<ExitCode> {
        let sweep = self.flags.study(
            async |subject, local| {
                let mut sweeper = Sweeper::plan(&Timed::of(subject, local).await?, kernels::all())?;
                let plan = &sweeper.so_far().plan;
                let progress = Progress::of(plan.tile_sizes.len() * plan.unroll_factors.len());
                while !sweeper.so_far().finished {
                    progress.show(sweeper.so_far().points.len(), "points timed");
                    sweeper.advance(local).await;
                }
                Ok(sweeper.so_far().clone())
            },
            show,
        );
        match sweep.await?.obstacle {
            Some(obstacle) => bail!("the sweep ended early: {}", printable(&obstacle.message)),
            None => Ok(ExitCode::SUCCESS),
        }
    }
}

fn show(sweep: &Sweep, out: &mut dyn Write) -> io::Result<()> {
    let (plan, Some(SweepPoint { tuning: best, rate })) = (&sweep.plan, sweep.best) else {
        return Ok(());
    };
    if !plan.enlarged.0.is_empty() {
        let inputs = plan.enlarged.0.iter().map(|input| &input.text).join(" and ");
        writeln!(out, "On {inputs}, since the given inputs are too small.")?;
    }
    let heads = plan.unroll_factors.iter().map(|it| format!("{:>11}", format!("unroll {it}")));
    writeln!(out, "{:11}{}", "GB/s", heads.collect::<String>())?;
    for &tile_size in &plan.tile_sizes {
        let cells = plan.unroll_factors.iter().map(|&unroll| {
            let tuning = Tuning { tile_size, unroll };
            let rate = sweep.at(tuning).map(|rate| three_digits(rate.gigabytes_per_second));
            let mark = if tuning == best { "* " } else { "" };
            format!("{:>11}", format!("{mark}{}", rate.as_deref().unwrap_or("-")))
        });
        writeln!(out, "tile {tile_size:<6}{}", cells.collect::<String>())?;
    }
    let gain = sweep.gain.map(|gain| format!(", {gain:.2} times the default"));
    writeln!(
        out,
        "\nBest: --tile-size {} --unroll-factors {}, at {} GB/s{}.",
        best.tile_size,
        best.unroll,
        three_digits(rate.gigabytes_per_second),
        gain.unwrap_or_default()
    )
}
