//! `lowerdeck roofline`

use crate::cli::figures::three_digits;
use crate::cli::{limits::LimitFlags, local::Local};
use anyhow::anyhow;
use clap::Args;
use lowerdeck_api::{Bandwidth, Peaks};
use lowerdeck_studies::counted;
use lowerdeck_worker::Toolchains;
use std::process::ExitCode;

#[derive(Args)]
pub struct RooflineCommand {
    /// Print the answer as the API gives it
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

impl RooflineCommand {
    pub async fn execute(self) -> anyhow::Result<ExitCode> {
        let found =
            lowerdeck_studies::roofline(&Local::new(&self.limits, Toolchains::none())).await;
        let roofline = found.map_err(|error| anyhow!("{error}"))?;
        if self.json {
            println!("{}", serde_json::to_string(&roofline)?);
            return Ok(ExitCode::SUCCESS);
        }
        let Peaks { f32, f64 } = roofline.flops_per_second;
        let [f32, f64] = [f32, f64].map(|it| three_digits(it / 1e9));
        println!("On {}:", counted(roofline.threads.into(), "thread"));
        println!("peak: {f32} GFLOP/s in f32, {f64} in f64");
        for Bandwidth { bytes, bytes_per_second } in roofline.bandwidths {
            println!(
                "copy of {:3} MiB: {} GB/s",
                bytes >> 20,
                three_digits(bytes_per_second / 1e9)
            );
        }
        Ok(ExitCode::SUCCESS)
    }
}
