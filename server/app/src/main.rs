//! The `lowerdeck` binary: the server and the command line.

#![forbid(unsafe_code)]

mod browser;
mod cli;
mod http;
mod traces;

use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    // The zygote forks, so it must start before anything makes a thread.
    let outcome =
        if std::env::args_os().nth(1).is_some_and(|arg| arg == lowerdeck_worker::ZYGOTE_COMMAND) {
            lowerdeck_worker::zygote_main().map(|()| ExitCode::SUCCESS).map_err(Into::into)
        } else {
            cli::Command::parse().execute()
        };
    outcome.unwrap_or_else(|error| {
        // The reader of a pipe, such as `head`, has had enough.
        if error
            .downcast_ref::<std::io::Error>()
            .is_none_or(|io| io.kind() != std::io::ErrorKind::BrokenPipe)
        {
            eprintln!("lowerdeck: error: {error:#}");
        }
        ExitCode::FAILURE
    })
}
