//! `lowerdeck serve`

use super::{
    access::AccessFlags,
    index::IndexFlags,
    limits::{LimitFlags, bytes},
    nats::NatsFlags,
    service::{Signals, start_log},
    storage::StorageFlags,
};
use crate::{
    http::{self, App, Budget, Metrics},
    traces::{Peers, TraceStore},
};
use anyhow::Context;
use axum::serve::ListenerExt;
use clap::Args;
use lowerdeck_lessons::Lessons;
use lowerdeck_links::LinkStore;
use lowerdeck_worker::{Pool, PoolOptions};
use rustix::net::sockopt::set_tcp_user_timeout;
use std::{
    net::SocketAddr, num::NonZeroU16, path::PathBuf, process::ExitCode, sync::Arc, time::Duration,
};
use tokio::{
    net::{TcpListener, TcpStream},
    signal::unix::{SignalKind, signal},
    sync::oneshot,
    time::timeout,
};

/// How long a start waits for the database, so that a sound one is ready when the server is.
const DATABASE_WAIT: Duration = Duration::from_secs(1);
/// How long a client may read nothing of its answer, which holds its part of the budget meanwhile.
const UNREAD: Duration = Duration::from_secs(60);

#[derive(Args)]
pub struct Serve {
    /// The address to listen on; port 0 takes any free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    /// Stop when standard input closes, as it does when the program that started this ends
    #[arg(long)]
    until_input_ends: bool,
    #[command(flatten)]
    toolchains: super::toolchains::OfferFlags,
    #[command(flatten)]
    storage: StorageFlags,
    /// How many jobs run at once, without --nats [default: one for each core, and at least 4]
    #[arg(long, value_name = "N")]
    workers: Option<NonZeroU16>,
    /// How many more may wait
    #[arg(long, value_name = "N", default_value_t = 64)]
    queue: u16,
    /// The size of a request. Twice this is the budget for all requests and unread answers
    #[arg(long, value_name = "MIB", default_value_t = 128)]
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
    /// Also teach the lessons in this folder, one for each .md file; may be repeated
    #[arg(long, value_name = "DIR")]
    lessons: Vec<PathBuf>,
    #[command(flatten)]
    access: AccessFlags,
    #[command(flatten)]
    nats: NatsFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Serve {
    pub async fn execute(self) -> anyhow::Result<ExitCode> {
        let lessons = Arc::new(Lessons::load(&self.lessons)?);
        start_log();
        // A limit on files' size should fail a write and not the server.
        let _file_too_large = signal(SignalKind::from_raw(libc::SIGXFSZ))?;

        let listener = TcpListener::bind(&self.listen).await;
        let listener = listener.with_context(|| format!("cannot listen on {}", self.listen))?;
        let address = listener.local_addr()?;
        let access = self.access.access(&self.listen, address.ip())?;
        let (data, database) = (self.storage.folder()?, self.storage.database()?);
        let keep_for = Duration::from_secs(self.keep_traces);
        let nats = self.nats.connect().await?;
        anyhow::ensure!(
            nats.is_none() || self.toolchains.is_empty(),
            "with --nats the workers run the tools: give --toolchain to `lowerdeck worker`"
        );
        let cannot_keep = || format!("cannot keep data in {}", data.display());
        let peers = nats.clone().map(|nats| Peers::new(nats, &data));
        let peers = peers.transpose().with_context(cannot_keep)?;
        let room = bytes(self.trace_store_size);
        let traces = TraceStore::open(data.join("traces"), keep_for, room, peers);
        let traces = traces.with_context(cannot_keep)?;
        traces.open_to_peers().await?;

        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let options = PoolOptions {
            limits: self.limits.limits(),
            workers: self.workers.map_or(cores.max(4), |workers| workers.get().into()),
            queue: self.queue.into(),
            cache_bytes: bytes(self.cache_size),
            warm_up: true,
            toolchains: self.toolchains.toolchains(&self.limits.limits()).await?,
        };
        let pool = match nats {
            Some(nats) => Pool::over_nats(options, nats).await?,
            None => Pool::new(options),
        };
        pool.check().await?;

        let browser = self.index.start(&data, self.limits.limits())?;

        let file = database.file().map(PathBuf::from);
        let links = LinkStore::new(database);
        // Compiling does not wait for the database, and each use of a link tries it again.
        let _ = timeout(DATABASE_WAIT, tokio::spawn(check(Arc::clone(&links), file))).await;

        let mut stop = Signals::new()?;
        let max_request_bytes = bytes(self.max_request) as usize;
        let router = http::router(App {
            pool,
            traces: Arc::clone(&traces),
            links: Arc::clone(&links),
            browser,
            lessons,
            access: Arc::new(access),
            metrics: Metrics::new()?,
            max_request_bytes,
            budget: Budget::new(max_request_bytes),
            web_dir: self.web_dir,
        });
        println!("Lowerdeck is listening on http://{address}");
        let listener = listener.tap_io(configure);
        let (close, closed) = oneshot::channel();
        let serving =
            axum::serve(listener, router.into_make_service_with_connect_info::<SocketAddr>())
                .with_graceful_shutdown(async { closed.await.unwrap_or(()) });
        // Time for the jobs that run, and for as many that wait.
        let grace = 2 * self.limits.limits().time + Duration::from_secs(5);
        let stopping = async {
            if stop.next().await == SignalKind::terminate() {
                tracing::info!("finishing the requests under way; another signal stops at once");
                let _ = close.send(());
                let _ = timeout(grace, stop.next()).await;
            }
        };
        // Leaving ends the jobs.
        tokio::select! {
            served = serving => served?,
            () = stopping => {}
            () = super::service::end_of_input(), if self.until_input_ends => {}
        }
        traces.close().await;
        links.close().await;
        Ok(ExitCode::SUCCESS)
    }
}

fn configure(socket: &mut TcpStream) {
    // Each line of a stream should leave at once.
    let _ = socket.set_nodelay(true);
    let _ = set_tcp_user_timeout(socket, UNREAD.as_millis() as u32);
}

async fn check(links: Arc<LinkStore>, file: Option<PathBuf>) {
    if let Err(error) = links.check().await {
        tracing::warn!(
            "links are unavailable for now: {}",
            super::storage::explained(&error, file.as_deref())
        );
    }
}
