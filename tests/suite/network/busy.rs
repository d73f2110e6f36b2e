//! A machine so busy that a job gets no time, which a stopped process stands in for.

use super::operating::{descendants, status_of};
use crate::{
    api::eventually,
    server::{Checks, Server},
};
use lowerdeck_api::Trace;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use std::{fs, sync::mpsc, thread, time::Duration};

const SOURCE: &str = "func.func @main() -> i32 {
  %0 = arith.constant 7 : i32
  return %0 : i32
}";

/// The processes that the zygote has forked.
fn jobs(server: &Server) -> Vec<u32> {
    let root = server.process.id();
    let is_job = |&pid: &u32| {
        fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|line| line.ends_with(b"__zygote\0"))
            && status_of(pid).is_some_and(|(_, parent)| parent != root)
    };
    descendants(root).into_iter().filter(is_job).collect()
}

/// The process that the next job gets, once it is confined and waits.
fn spare(server: &Server) -> Pid {
    let waits = |pid| {
        let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
        status.contains("Seccomp:\t2") && status.contains("State:\tS")
    };
    let mut found = Vec::new();
    eventually(|| {
        found = jobs(server);
        matches!(found[..], [only] if waits(only))
    });
    Pid::from_raw(found[0] as i32).unwrap()
}

/// Compiles while the first job stands still: until the answer comes, or for this long.
fn starved(server: &Server, request: &Value, pause: Duration) -> Trace {
    let (job, (answered, answer)) = (spare(server), mpsc::channel::<()>());
    kill_process(job, Signal::STOP).unwrap();
    thread::scope(|scope| {
        scope.spawn(move || {
            // Another spare shows that the job has begun.
            eventually(|| jobs(server).iter().any(|&pid| pid as i32 != job.as_raw_pid()));
            if answer.recv_timeout(pause) == Err(mpsc::RecvTimeoutError::Timeout) {
                let _ = kill_process(job, Signal::CONT);
            }
        });
        let _until_the_answer = answered;
        server.compile(request.clone())
    })
}

/// A rehearsal gives up by itself after 3 s, and is ended after 5.
#[test]
fn steps_are_not_cached_if_their_rehearsal_ran_out_of_time() {
    let server = Server::start();
    for seconds in [3, 600] {
        let request = json!({"source": format!("{SOURCE} // {seconds}"), "run": {}});
        let first = starved(&server, &request, Duration::from_secs(seconds));
        assert_eq!(first.outputs(), ["i32 [] [7]"]);
        assert!(!server.compile(request.clone()).ok().cached);
        eventually(|| server.compile(request.clone()).cached);
    }
}

#[test]
fn a_fix_that_was_not_found_in_time_is_sought_again() {
    let server = Server::start();
    let mut request = json!({"source": SOURCE, "pipeline": "convert-func-to-llvm"});
    server.compile(request.clone()).ok();
    // The steps are in the cache, so the first job is the search for a fix.
    request["run"] = json!({});
    let has_fix = |trace: Trace| trace.diagnostics.iter().any(|it| it.fix.is_some());
    assert!(!has_fix(starved(&server, &request, Duration::from_secs(600))));
    eventually(|| has_fix(server.compile(request.clone())));
}
