//! `lowerdeck worker`

use super::{
    limits::LimitFlags,
    nats::NatsFlags,
    request::word,
    service::{Signals, start_log},
};
use anyhow::{Context, anyhow};
use clap::Args;
use lowerdeck_api::Target;
use lowerdeck_worker::{PoolOptions, gpu, nats};
use std::{num::NonZeroU16, process::ExitCode};
use tokio::signal::unix::SignalKind;

#[derive(Args)]
#[command(mut_arg("nats", |nats| nats.required(true)))]
pub struct Worker {
    /// cpu, or gpu to run kernels on this machine's card. Either compiles for both
    #[arg(long, default_value = "cpu", value_parser = word::<Target>)]
    target: Target,
    /// How many jobs run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    slots: Option<NonZeroU16>,
    /// What the list of workers calls it [default: the host's name]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    toolchains: super::toolchains::OfferFlags,
    #[command(flatten)]
    nats: NatsFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Worker {
    pub async fn execute(self) -> anyhow::Result<ExitCode> {
        start_log();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        // The server has the queue and the cache.
        let options = PoolOptions {
            limits: self.limits.limits(),
            workers: self.slots.map_or(cores, |slots| slots.get().into()),
            queue: 0,
            cache_bytes: 0,
            warm_up: true,
            toolchains: self.toolchains.toolchains(&self.limits.limits()).await?,
        };
        let card = match self.target {
            Target::Cpu => None,
            Target::Gpu => Some(gpu::card(&options.limits).await.map_err(|cause| {
                anyhow!(
                    "this machine cannot be a GPU worker: {cause}. With `--target cpu` it still \
                     compiles for a GPU and simulates one"
                )
            })?),
        };
        let nats = self.nats.connect().await?.context("a worker needs --nats")?;
        let address = nats.address.clone();
        let worker = nats::Worker::new(nats, options, card, self.name).await?;
        let mut stop = Signals::new()?;
        worker.join().await?;
        println!("Lowerdeck is taking {} jobs from {address}", self.target.name());

        // The jobs of a worker that stops at once go to another.
        if stop.next().await == SignalKind::terminate() {
            tracing::info!("finishing the jobs under way; another signal stops at once");
            tokio::select! {
                () = worker.leave() => {}
                _ = stop.next() => {}
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
