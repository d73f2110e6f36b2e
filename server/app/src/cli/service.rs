//! What the commands that keep running have in common: a log, and signals to stop on.

use std::io::{self, IsTerminal};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tracing::{Level, Metadata};
use tracing_subscriber::{
    filter::{Targets, filter_fn},
    prelude::*,
};

pub fn start_log() {
    let usual = "info,sqlx=warn,async_nats=warn";
    let given = std::env::var("RUST_LOG").ok().and_then(|levels| levels.parse().ok());
    let filter: Targets = given.unwrap_or_else(|| usual.parse().expect("these are valid levels"));
    let log = tracing_subscriber::fmt().with_max_level(Level::TRACE).with_writer(io::stderr);
    // A log on a full disk should fail a write and not the process.
    let log = log.with_ansi(io::stderr().is_terminal()).log_internal_errors(false);
    log.finish().with(filter).with(filter_fn(holds_no_secret)).init();
}

/// Whatever `RUST_LOG` says. Below `info`, libraries quote what they send and receive, such as a
/// link's id. sqlx also quotes a `.pgpass` line that it cannot read, password and all.
fn holds_no_secret(record: &Metadata<'_>) -> bool {
    let quotes_pgpass =
        record.target().ends_with("::pgpass") && record.fields().field("line").is_some();
    record.target().starts_with("lowerdeck") || (*record.level() <= Level::INFO && !quotes_pgpass)
}

pub struct Signals {
    terminate: Signal,
    interrupt: Signal,
}

impl Signals {
    pub fn new() -> io::Result<Self> {
        let (terminate, interrupt) = (SignalKind::terminate(), SignalKind::interrupt());
        Ok(Self { terminate: signal(terminate)?, interrupt: signal(interrupt)? })
    }

    pub async fn next(&mut self) -> SignalKind {
        tokio::select! {
            _ = self.terminate.recv() => SignalKind::terminate(),
            _ = self.interrupt.recv() => SignalKind::interrupt(),
        }
    }
}

pub async fn end_of_input() {
    let (ended, end) = tokio::sync::oneshot::channel();
    // The runtime would wait for a reader of its own before it shut down.
    std::thread::spawn(move || ended.send(io::copy(&mut io::stdin(), &mut io::sink())));
    let _ = end.await;
}
