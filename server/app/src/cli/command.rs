//! Which commands there are.

use super::{
    doctor, environment, fetch, generate, links, manual, questions, run, serve, share, studies,
    worker,
};
use clap::{
    CommandFactory, Parser,
    error::{ContextKind, ContextValue},
};
use std::process::ExitCode;

/// A playground for MLIR: see the IR after every pass, then run the result.
#[derive(Parser)]
#[command(name = "lowerdeck", version, mut_subcommands = environment::with_variables)]
pub enum Command {
    /// Serve the page and the API
    Serve(Box<serve::Serve>),
    /// Run the jobs of the servers on a NATS
    Worker(Box<worker::Worker>),
    /// Compile a file or replay a link, and run it if it takes no inputs or they are given
    Run(Box<run::Run>),
    /// Find the first pass after which the answer is another
    Bisect(Box<questions::BisectCommand>),
    /// Run two sources, pipelines or toolchains on the same inputs
    Compare(Box<questions::CompareCommand>),
    /// Shrink a crash, a failing pass or a changed answer, and print the smallest source
    Reduce(Box<questions::ReduceCommand>),
    /// Run the `RUN:` lines of lit tests, or write a test
    Test(Box<questions::TestCommand>),
    /// Draw a function of one input over a range, and its error in ulp
    Plot(Box<studies::PlotCommand>),
    /// Time a function, beside a copy of as many bytes
    Speed(Box<studies::SpeedCommand>),
    /// Time a template at each tile size and unroll factor, and name the best
    Sweep(Box<studies::SweepCommand>),
    /// Search the sizes of a schedule or a transform script, and print the best as a pipeline
    Tune(Box<studies::TuneCommand>),
    /// Measure the most that this machine computes and moves in a second
    Roofline(studies::RooflineCommand),
    /// Build kernels into a static library with a C header
    Gen(generate::Generate),
    /// Compile one file on a server, and print a link to the result
    Share(Box<share::Share>),
    /// Back up, move or take down a server's links
    Links(links::Links),
    /// Install iree-opt, which reads StableHLO and torch, and print its path
    Fetch(fetch::Fetch),
    /// Say what this machine lacks, and how to get it
    Doctor(doctor::Doctor),
    /// Print a script that completes these commands in a shell
    Completions(manual::Completions),
    /// Write the manual pages
    Manual(manual::Manual),
}

impl Command {
    /// As [`Parser::parse`], but an error does not quote a URL, which may hold a password.
    pub fn from_arguments() -> Self {
        Self::try_parse().unwrap_or_else(|mut error| {
            use ContextKind::{InvalidArg, InvalidSubcommand, InvalidValue};
            for kind in [InvalidArg, InvalidSubcommand, InvalidValue] {
                if let Some(ContextValue::String(text)) = error.get(kind)
                    && let Some((scheme, _)) = text.split_once("://")
                {
                    error.insert(kind, ContextValue::String(format!("{scheme}://...")));
                }
            }
            // It quotes what was typed. Without that, clap may colour it.
            let typed = std::env::args_os().map(|it| it.to_string_lossy().into_owned());
            if error.use_stderr() && typed.collect::<String>().chars().any(crate::marks::steers) {
                eprint!("{}", super::terminal::printable(&error.render().to_string()));
                std::process::exit(error.exit_code());
            }
            error.exit()
        })
    }

    #[tokio::main]
    pub async fn execute(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Serve(serve) => serve.execute().await,
            Self::Worker(worker) => worker.execute().await,
            Self::Run(run) => run.execute().await,
            Self::Bisect(bisect) => Ok(bisect.execute().await),
            Self::Compare(compare) => Ok(compare.execute().await),
            Self::Reduce(reduce) => reduce.execute().await,
            Self::Test(test) => test.execute().await,
            Self::Plot(plot) => plot.execute().await,
            Self::Speed(speed) => speed.execute().await,
            Self::Sweep(sweep) => sweep.execute().await,
            Self::Tune(tune) => tune.execute().await,
            Self::Roofline(roofline) => roofline.execute().await,
            Self::Gen(generate) => generate.execute().await,
            Self::Share(share) => share.execute(),
            Self::Links(links) => links.execute().await,
            Self::Fetch(fetch) => fetch.execute(),
            Self::Doctor(doctor) => doctor.execute().await,
            Self::Completions(completions) => completions.execute(Self::command()),
            Self::Manual(manual) => manual.execute(Self::command()),
        }
    }
}
