//! Servers, workers and NATS, each a real process.

mod access;
mod broker;
mod cluster;
mod failures;
mod gpus;
mod jobs;
mod servers;

use crate::{
    api::eventually,
    server::{Server, binary, text},
};
use lowerdeck_api::{Progress, Step, Trace, workers::WorkerList};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Lines},
    process::{Child, Command, Stdio},
};
use ureq::BodyReader;

struct Worker(Child);

impl Worker {
    fn named(url: &str, name: &str) -> Self {
        Self::launch(Self::command(url).args(["--name", name]))
    }

    fn command(url: &str) -> Command {
        let mut command = binary();
        command.args(["worker", "--slots", "1"]).env("LOWERDECK_NATS", url);
        command
    }

    fn launch(command: &mut Command) -> Self {
        let mut worker = Self(command.stdout(Stdio::piped()).spawn().unwrap());
        let mut line = String::new();
        BufReader::new(worker.0.stdout.take().unwrap()).read_line(&mut line).unwrap();
        assert!(line.starts_with("Lowerdeck is taking"), "{line}");
        worker
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn list(server: &Server) -> WorkerList {
    serde_json::from_str(&text(server.get("/api/v1/workers"))).unwrap()
}

/// Waits until these, and no others, have a job.
#[track_caller]
fn await_busy(server: &Server, names: &[&str]) {
    eventually(|| {
        let workers = list(server).workers;
        workers.iter().filter(|it| it.busy > 0).map(|it| &*it.name).eq(names.iter().copied())
    });
}

/// A run that sleeps and then gives 7.
fn nap(seconds: u32) -> Value {
    let source = format!(
        "func.func private @sleep(i32) -> i32
        func.func @main() -> i32 {{
          %seconds = arith.constant {seconds} : i32
          %0 = func.call @sleep(%seconds) : (i32) -> i32
          %seven = arith.constant 7 : i32
          return %seven : i32
        }}"
    );
    json!({"source": source, "run": {}})
}

/// A request whose steps are read as they come. Dropping it hangs up.
struct Stream {
    id: String,
    steps: Vec<Step>,
    lines: Lines<BufReader<BodyReader<'static>>>,
}

impl Stream {
    fn start(server: &Server, request: &Value) -> Self {
        let response = server.post("/api/v1/compile/stream", &request.to_string());
        let lines = BufReader::new(response.into_body().into_reader()).lines();
        let mut stream = Self { id: String::new(), steps: Vec::new(), lines };
        stream.advance();
        stream
    }

    /// Reads a line, and gives the trace if that is the last.
    fn advance(&mut self) -> Option<Trace> {
        match serde_json::from_str(&self.lines.next().unwrap().unwrap()).unwrap() {
            Progress::Started { id } => self.id = id,
            Progress::Waiting { .. } => {}
            Progress::Step(step) => self.steps.push(*step),
            Progress::Done(trace) => return Some(*trace),
        }
        None
    }

    fn until_step(&mut self, name: &str) {
        while self.steps.last().is_none_or(|step| step.name != name) {
            assert_eq!(self.advance(), None, "there is no step `{name}`");
        }
    }

    /// Each step of the trace has come once, and in order.
    #[track_caller]
    fn finish(mut self) -> Trace {
        let trace = std::iter::repeat_with(|| self.advance()).flatten().next().unwrap();
        assert_eq!(self.steps, trace.steps, "{:?}", trace.diagnostics);
        trace
    }
}
