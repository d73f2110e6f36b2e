//! The `lowerdeck` binary: the server and the command line.

#![forbid(unsafe_code)]

mod browser;
mod cli;
mod export;
mod http;
mod json;
mod marks;
mod traces;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: lowerdeck_runtime::HugePages = lowerdeck_runtime::HugePages;

fn main() -> ExitCode {
    // The zygote forks, so it must start before anything makes a thread.
    let first = std::env::args_os().nth(1).unwrap_or_default();
    let outcome = match first.to_str().unwrap_or_default() {
        lowerdeck_worker::ZYGOTE_COMMAND => {
            lowerdeck_worker::zygote_main().map(|()| ExitCode::SUCCESS).map_err(Into::into)
        }
        browser::BUILDER_COMMAND => browser::builder_main(),
        browser::READER_COMMAND => browser::reader_main(),
        _ => cli::Command::from_arguments().execute(),
    };
    outcome.unwrap_or_else(|error| {
        // The reader of a pipe, such as `head`, has had enough.
        if error
            .downcast_ref::<std::io::Error>()
            .is_none_or(|io| io.kind() != std::io::ErrorKind::BrokenPipe)
        {
            // A server's errors are about its lessons, whose settings are the request's fields.
            let word = if first == "serve" { cli::printable } else { cli::worded };
            eprintln!("lowerdeck: error: {}", word(&format!("{error:#}")));
        }
        ExitCode::FAILURE
    })
}
