//! The command behind `scripts/fuzz`.

use anyhow::{Context, Result};
use clap::Parser;
use lowerdeck_generator::{Failure, NETWORKS, Program, WAYS, Way, generate, shrink};
use std::{
    cell::Cell,
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, ExitCode, Stdio},
    time::Instant,
};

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

struct Server {
    process: Child,
    url: String,
    agent: ureq::Agent,
}

impl Server {
    fn start(flags: &Flags) -> Result<Self> {
        let mut command = Command::new(&flags.lowerdeck);
        command.args(["serve", "--listen", "127.0.0.1:0", "--data"]).arg(flags.out.join("data"));
        // A busy machine is no failure.
        command.args(["--max-time", "120"]);
        // One of the developer's own settings may name a real database.
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("LOWERDECK_")) {
            command.env_remove(name);
        }
        let process = command.env("RUST_LOG", "warn").stdout(Stdio::piped()).spawn();
        let mut process = process.with_context(|| flags.lowerdeck.display().to_string())?;
        let mut line = String::new();
        BufReader::new(process.stdout.take().context("no pipe")?).read_line(&mut line)?;
        let url = line.split_whitespace().last().context("the server did not start")?.into();
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        Ok(Self { process, url, agent: agent.build().into() })
    }

    fn hold(&self, way: Way, program: &Program) -> Result<(), Failure> {
        way.hold(program, &|body| {
            let answer = self.agent.post(format!("{}/api/v1/compile", self.url)).send(body);
            answer.and_then(|it| it.into_body().read_to_string()).expect("the server answers")
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// Whether the seed's program gives the right answer by every way.
fn passes(flags: &Flags, server: &Server, seed: u64) -> Result<bool> {
    let mut program = generate(seed);
    let mut ways = WAYS.into_iter().filter(|way| flags.way.as_ref().is_none_or(|w| w == way.name));
    let Some((way, mut failure)) =
        ways.find_map(|way| Some((way, server.hold(way, &program).err()?)))
    else {
        return Ok(true);
    };
    if flags.shrink > 0 {
        let runs = Cell::new(0);
        let fails = |it: &Program| {
            runs.replace(runs.get() + 1) < flags.shrink
                && server.hold(way, it).is_err_and(|it| it.fault == failure.fault)
        };
        program = shrink(program, fails);
        failure = server.hold(way, &program).err().unwrap_or(failure);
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
    let (server, start) = (Server::start(&flags)?, Instant::now());
    let (mut tried, mut failed) = (0, 0);
    for seed in seeds.take_while(|_| start.elapsed().as_secs() < flags.seconds) {
        tried += 1;
        failed += u64::from(!passes(&flags, &server, seed)?);
    }
    let seconds = start.elapsed().as_secs();
    println!("{failed} of {tried} programs failed, from seed {first}, in {seconds} s");
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
