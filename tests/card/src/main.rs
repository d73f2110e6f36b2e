//! The command in the bundle of `scripts/gpu`. It finds all that it needs beside itself.

mod benchmark;
mod peers;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use lowerdeck_api::Trace;
use lowerdeck_card::goldens;
use lowerdeck_generator::{Server, WAYS, generate};
use peers::Card;
use serde_json::{Value, json};
use std::{process::ExitCode, time::Instant};

/// Holds Lowerdeck to its right answers on this machine's card, and measures it.
#[derive(Parser)]
struct Flags {
    /// What to do [default: all]
    parts: Vec<Part>,
    /// Take every Nth golden and generated program
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    every: u16,
    /// Use the simulated GPU, which tries the bundle itself. It has no benchmark
    #[arg(long)]
    simulate: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Goldens,
    Generated,
    Benchmark,
}

const SEEDS: u64 = 200;

/// Starting the driver takes much of each run's time, so several run at once.
fn failures<T: Sync>(
    what: &str,
    cases: &[T],
    failure: impl Fn(&T) -> Option<String> + Sync,
) -> usize {
    let (start, threads) =
        (Instant::now(), std::thread::available_parallelism().map_or(1, usize::from));
    let failed = std::thread::scope(|scope| {
        let count =
            |part: &[T]| part.iter().filter_map(&failure).inspect(|it| println!("  {it}")).count();
        let parts = cases.chunks(cases.len().div_ceil(threads).max(1));
        let running: Vec<_> = parts.map(|part| scope.spawn(move || count(part))).collect();
        running.into_iter().map(|it| it.join().unwrap_or(1)).sum()
    });
    println!(
        "{what}: {} of {} pass, in {} s",
        cases.len() - failed,
        cases.len(),
        start.elapsed().as_secs()
    );
    failed
}

fn main() -> Result<ExitCode> {
    let Flags { parts, every, simulate } = Flags::parse();
    let wants = |part| parts.is_empty() || parts.contains(&part);
    let folder = std::env::current_exe()?.parent().context("no folder")?.to_owned();
    let card = (!simulate).then(Card::open).transpose()?;
    let arch = card.as_ref().map(Card::arch).transpose()?;
    println!("On {}", arch.as_deref().unwrap_or("a simulated GPU"));

    let start = |flags| {
        let server = Server::start(&folder.join("lowerdeck"), &folder.join("data"), flags)?;
        let trace: Trace =
            serde_json::from_str(&server.compile(r#"{"kernel": "abs", "elem_type": "f32"}"#))?;
        trace.first_error().is_none().then_some(server).context("no job starts")
    };
    let server = start(&[]).or_else(|cause| {
        println!("The sandbox does not work here ({cause}), so the jobs run without it.");
        start(&["--unsafe-no-sandbox"])
    })?;
    let send = |mut request: Value| {
        (request["target"], request["gpu_arch"]) = ("gpu".into(), json!(arch));
        request["run"]["simulate"] = simulate.into();
        server.compile(&request.to_string())
    };
    let compile = |request| Ok(serde_json::from_str::<Trace>(&send(request))?);

    let mut failed = 0;
    if wants(Part::Goldens) {
        let all: Vec<_> =
            goldens::read(&folder.join("goldens"))?.into_iter().step_by(every.into()).collect();
        failed += failures("goldens", &all, |golden| {
            let trace = compile(golden.request(&json!({})));
            trace.map_or_else(
                |it: anyhow::Error| Some(format!("{golden}: {it}")),
                |it| golden.failure(&it, true),
            )
        });
    }
    if wants(Part::Generated) {
        let seeds: Vec<_> = (0..SEEDS).step_by(every.into()).collect();
        failed += failures("generated programs", &seeds, |&seed| {
            WAYS.iter().filter(|way| way.on_gpu).find_map(|way| {
                let held = way.hold(&generate(seed), &|body| {
                    send(serde_json::from_str(body).unwrap_or_default())
                });
                Some(format!("seed {seed}, {}: {}", way.name, held.err()?))
            })
        });
    }
    if let Some(card) = card.filter(|_| wants(Part::Benchmark)) {
        benchmark::measure(&card, &compile)?;
    }
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
