//! A server that many people use at once. The benchmark has the times.

use crate::{
    api::eventually,
    sandbox::ENDLESS,
    server::{Checks, Server},
};
use lowerdeck_api::{Kind, Progress};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use std::{
    io::{BufRead, BufReader},
    time::{Duration, Instant},
};

const STREAM: &str = "/api/v1/compile/stream";

/// The lines of a program that spins until they are dropped.
pub fn spin(server: &Server, name: &str) -> impl Iterator<Item = Progress> + use<> {
    let body = json!({"source": ENDLESS, "run": {}}).to_string();
    let response = server.send(STREAM, &[("lowerdeck-client", name)], &body);
    let lines = BufReader::new(response.into_body().into_reader()).lines();
    lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap())
}

#[test]
fn a_short_job_passes_those_that_spin_and_they_are_told_their_place() {
    let server = Server::with(&["--workers", "2", "--max-time", "600"]);
    let mut spinning: Vec<_> = (0..6).map(|it| spin(&server, &it.to_string())).collect();
    let quick = json!({"kernel": "abs", "run": {"inputs": [{"data": [-2]}]}});
    assert_eq!(server.compile(quick).outputs(), ["f32 [1] [2.0]"]);
    assert!(spinning[5].any(|it| matches!(it, Progress::Waiting { place: 1..=5 })));
}

#[test]
fn a_full_queue_still_takes_a_newcomer() {
    let server = Server::with(&["--workers", "1", "--queue", "1", "--max-time", "600"]);
    let _spinning = [(); 2].map(|()| spin(&server, "flood"));
    let status = |name| {
        server.send("/api/v1/compile", &[("lowerdeck-client", name)], r#"{"source": ""}"#).status()
    };
    assert_eq!([status("flood"), status("other")], [503, 200]);
}

#[test]
fn a_time_says_when_it_had_no_quiet() {
    let server = Server::with(&["--max-time", "600"]);
    let nap = |micros: u32| {
        let source = format!(
            "func.func private @usleep(i32) -> i32
            func.func @main() {{
              %time = arith.constant {micros} : i32
              %left = func.call @usleep(%time) : (i32) -> i32
              return
            }}"
        );
        let trace =
            server.compile(json!({"source": source, "run": {"repeat": 2, "checks": false}}));
        trace.ok().run.as_ref().unwrap().crowded
    };
    assert!(!nap(400_000));
    let _spinning = spin(&server, "other");
    assert!(nap(400_000));
}

#[test]
fn the_time_of_a_pass_leaves_out_the_turns_of_other_jobs() {
    let server = Server::with(&["--workers", "1", "--max-time", "600"]);
    let micros = |length: u32| -> u64 {
        let source = format!(
            "func.func @f(%m: memref<?xi32>) {{
              affine.for %i = 0 to {length} {{
                %x = affine.load %m[%i * 3 + 1] : memref<?xi32>
              }}
              return
            }}"
        );
        let pipeline = "func.func(affine-loop-unroll{unroll-factor=-1}),canonicalize";
        let trace = server.compile(json!({"source": source, "pipeline": pipeline}));
        trace.ok().steps.iter().map(|step| step.micros).sum()
    };
    let start = Instant::now();
    let all: u64 = std::thread::scope(|scope| {
        let jobs = [50_000, 50_001, 50_002, 50_003].map(|it| scope.spawn(move || micros(it)));
        jobs.into_iter().map(|job| job.join().unwrap()).sum()
    });
    // Only one of them ran at a time.
    assert!(Duration::from_micros(all) < start.elapsed(), "{all} µs in {:?}", start.elapsed());
}

#[test]
fn a_zygote_that_is_killed_is_not_the_programs_fault() {
    let server = Server::with(&["--max-time", "600"]);
    let mut lines = spin(&server, "");
    assert!(lines.any(|it| matches!(it, Progress::Step(step) if step.name == "emit-assembly")));
    let zygote = server.children().into_iter().find(|pid| {
        std::fs::read_to_string(format!("/proc/{pid}/cmdline"))
            .is_ok_and(|it| it.contains("__zygote"))
    });
    kill_process(Pid::from_raw(zygote.unwrap()).unwrap(), Signal::KILL).unwrap();
    let Some(Progress::Done(trace)) = lines.find(|it| matches!(it, Progress::Done(_))) else {
        panic!()
    };
    assert_eq!(
        trace.fails_with(&["zygote", "no fault of"]).first_error().unwrap().kind,
        Kind::Server
    );
    eventually(|| server.compile(json!({"kernel": "abs"})).first_error().is_none());
}
