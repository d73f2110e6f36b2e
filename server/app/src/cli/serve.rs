//! `lowerdeck serve`

use super::limits::{LimitFlags, bytes};
use crate::{
    browser::IndexFlags,
    http::{self, App},
    traces::TraceStore,
};
use anyhow::Context;
use axum::serve::ListenerExt;
use clap::Args;
use lowerdeck_worker::{Pool, PoolOptions};
use std::{io::IsTerminal, num::NonZeroU16, path::PathBuf, process::ExitCode, time::Duration};
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
};
use tracing_subscriber::EnvFilter;

#[derive(Args)]
pub struct Serve {
    /// The address to listen on; port 0 takes any free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    /// Where to keep data [default: lowerdeck, in the user's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// How many jobs run at once [default: one for each core, and at least 4]
    #[arg(long, value_name = "N")]
    workers: Option<NonZeroU16>,
    /// How many more may wait
    #[arg(long, value_name = "N", default_value_t = 64)]
    queue: u16,
    /// The size of a request
    #[arg(long, value_name = "MIB", default_value_t = 32)]
    max_request: u32,
    /// Memory for compiled requests
    #[arg(long, value_name = "MIB", default_value_t = 512)]
    cache_size: u32,
    /// Disk space for traces
    #[arg(long, value_name = "MIB", default_value_t = 2048)]
    trace_store_size: u32,
    /// How long a trace's id resolves
    #[arg(long, value_name = "SECONDS", default_value_t = 3600)]
    keep_traces: u64,
    /// Serve the page from this folder, to work on it without linking again
    #[arg(long, value_name = "DIR")]
    web_dir: Option<PathBuf>,
    #[command(flatten)]
    index: IndexFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Serve {
    pub async fn execute(self) -> anyhow::Result<ExitCode> {
        let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| "info".into());
        let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr);
        log.with_ansi(std::io::stderr().is_terminal()).init();

        let listener = TcpListener::bind(&self.listen).await;
        let listener = listener.with_context(|| format!("cannot listen on {}", self.listen))?;
        let data = self.data.or_else(|| Some(dirs::data_dir()?.join("lowerdeck")));
        let data = data.context("this user has no home folder: give --data")?;
        let keep_for = Duration::from_secs(self.keep_traces);
        let traces = TraceStore::open(data.join("traces"), keep_for, bytes(self.trace_store_size));
        let traces = traces.with_context(|| format!("cannot keep data in {}", data.display()))?;

        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let pool = Pool::new(PoolOptions {
            limits: self.limits.limits(),
            workers: self.workers.map_or(cores.max(4), |workers| workers.get().into()),
            queue: self.queue.into(),
            cache_bytes: bytes(self.cache_size),
            warm_up: true,
        });
        pool.check().await?;

        let browser = self.index.start(&data, self.limits.limits())?;

        let mut terminate = signal(SignalKind::terminate())?;
        let max_request_bytes = bytes(self.max_request) as usize;
        let router =
            http::router(App { pool, traces, browser, max_request_bytes, web_dir: self.web_dir });
        println!("Lowerdeck is listening on http://{}", listener.local_addr()?);
        // Each line of a stream should leave at once.
        let listener = listener.tap_io(|socket| drop(socket.set_nodelay(true)));
        // Leaving ends the jobs; the runtime still waits for the traces that are being written.
        tokio::select! {
            served = axum::serve(listener, router) => served?,
            _ = tokio::signal::ctrl_c() => {}
            _ = terminate.recv() => {}
        }
        Ok(ExitCode::SUCCESS)
    }
}
