//! The command behind `scripts/fuzz`.

use anyhow::Result;
use clap::Parser;
use lowerdeck_generator::{Failure, NETWORKS, Program, Server, WAYS, Way, generate, shrink};
use std::{cell::Cell, fs, path::PathBuf, process::ExitCode, time::Instant};

/// Holds Lowerdeck to the right answers of generated programs.
#[derive(Parser)]
struct Flags {
    /// How long to go on for
    #[arg(long, default_value_t = 60)]
    seconds: u64,
    /// The first seed [default: a random one]
    #[arg(long)]
    seed: Option<u64>,
    /// Stop after this many programs
    #[arg(long)]
    count: Option<usize>,
    /// Try only the seeds that give chains of large structured ops
    #[arg(long)]
    networks: bool,
    /// Try only this way down
    #[arg(long, value_parser = WAYS.map(|way| way.name))]
    way: Option<String>,
    /// How many runs may go into shrinking each program that fails
    #[arg(long, default_value_t = 200)]
    shrink: u32,
    /// Print the programs, and run none
    #[arg(long, requires = "count")]
    print: bool,
    /// Where failing programs are saved, each with its request and its right answer
    #[arg(long, default_value = "target/fuzz")]
    out: PathBuf,
    /// The binary to test
    #[arg(long, default_value = "target/release/lowerdeck")]
    lowerdeck: PathBuf,
}

fn hold(server: &Server, way: Way, program: &Program) -> Result<(), Failure> {
    way.hold(program, &|body| server.compile(body))
}

/// Whether the seed's program gives the right answer by every way.
fn passes(flags: &Flags, server: &Server, seed: u64) -> Result<bool> {
    let mut program = generate(seed);
    let mut ways = WAYS.into_iter().filter(|way| flags.way.as_ref().is_none_or(|w| w == way.name));
    let Some((way, mut failure)) =
        ways.find_map(|way| Some((way, hold(server, way, &program).err()?)))
    else {
        return Ok(true);
    };
    if flags.shrink > 0 {
        let runs = Cell::new(0);
        let fails = |it: &Program| {
            runs.replace(runs.get() + 1) < flags.shrink
                && hold(server, way, it).is_err_and(|it| it.fault == failure.fault)
        };
        program = shrink(program, fails);
        failure = hold(server, way, &program).err().unwrap_or(failure);
    }
    let name = format!("{seed}.mlir");
    let path = flags.out.join(&name);
    fs::write(&path, program.to_string())?;
    let case = way.case(&program, &name, &failure.to_string());
    fs::write(path.with_extension("json"), format!("{case}\n"))?;
    println!("seed {seed}, {}: {failure}\n  {}", way.name, path.display());
    Ok(false)
}

fn main() -> Result<ExitCode> {
    let flags = Flags::parse();
    let first = flags.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let seeds = (first..)
        .filter(|seed| !flags.networks || seed % NETWORKS == 0)
        .take(flags.count.unwrap_or(usize::MAX));
    if flags.print {
        seeds.for_each(|seed| println!("// -----\n// seed {seed}\n{}", generate(seed)));
        return Ok(ExitCode::SUCCESS);
    }
    fs::create_dir_all(&flags.out)?;
    let (server, start) =
        (Server::start(&flags.lowerdeck, &flags.out.join("data"), &[])?, Instant::now());
    let (mut tried, mut failed) = (0, 0);
    for seed in seeds.take_while(|_| start.elapsed().as_secs() < flags.seconds) {
        tried += 1;
        failed += u64::from(!passes(&flags, &server, seed)?);
    }
    let seconds = start.elapsed().as_secs();
    println!("{failed} of {tried} programs failed, from seed {first}, in {seconds} s");
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
