//! Signals, metrics and settings.

use super::{COMPILE, EMPTY};
use crate::{
    api::eventually,
    cli::run,
    sandbox::ENDLESS,
    server::{Checks, Server, binary, text},
};
use lowerdeck_api::Progress;
use rustix::process::Signal;
use serde_json::json;
use std::{
    fs,
    io::{BufRead, BufReader},
    net::TcpStream,
};

/// Returns once the program has been compiled, with the rest of its events.
fn start_job(server: &Server, source: &str) -> impl Iterator<Item = Progress> + use<> {
    let request = json!({"source": source, "run": {}}).to_string();
    let body = server.post("/api/v1/compile/stream", &request).into_body();
    let lines = BufReader::new(body.into_reader()).lines().map_while(Result::ok);
    let mut events = lines.map(|line| serde_json::from_str(&line).unwrap());
    assert!(events.any(|it| matches!(it, Progress::Step(step) if step.name == "emit-assembly")));
    events
}

#[test]
fn sigterm_finishes_the_running_jobs() {
    let mut server = Server::start();
    let address = server.url.trim_start_matches("http://").to_owned();
    let _idle = TcpStream::connect(&address).unwrap();
    let source = "func.func private @usleep(i32) -> i32
    func.func @main() -> i32 {
      %wait = arith.constant 900000 : i32
      %0 = func.call @usleep(%wait) : (i32) -> i32
      return %wait : i32
    }";
    let events = start_job(&server, source);
    server.signal(Signal::TERM);
    let Some(Progress::Done(trace)) = events.last() else { panic!("the job was cut off") };
    assert_eq!(trace.outputs(), ["i32 [] [900000]"]);
    assert!(server.process.wait().unwrap().success());
}

/// Its state and its parent.
pub fn status_of(pid: u32) -> Option<(String, u32)> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let mut fields = stat.rsplit_once(") ")?.1.split(' ');
    Some((fields.next()?.into(), fields.next()?.parse().ok()?))
}

pub fn descendants(parent: u32) -> Vec<u32> {
    let all = fs::read_dir("/proc").unwrap();
    let all = all.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    let children = all.filter(|&pid| status_of(pid).is_some_and(|(_, its)| its == parent));
    children.flat_map(|child| [vec![child], descendants(child)].concat()).collect()
}

#[test]
fn no_job_outlives_the_server() {
    for signals in [&[Signal::KILL][..], &[Signal::INT], &[Signal::TERM, Signal::INT]] {
        let mut server = Server::with(&["--max-time", "600"]);
        let _events = start_job(&server, ENDLESS);
        let processes = descendants(server.process.id());
        assert!(processes.len() >= 2, "{processes:?}");
        for &signal in signals {
            server.signal(signal);
            eventually(|| TcpStream::connect(server.url.trim_start_matches("http://")).is_err());
        }
        server.process.wait().unwrap();
        let has_ended = |&pid: &u32| status_of(pid).is_none_or(|(state, _)| state == "Z");
        eventually(|| processes.iter().all(has_ended));
    }
}

#[test]
fn metrics_count_by_route_and_hold_no_ids() {
    let server = Server::start();
    server.post(COMPILE, EMPTY);
    let failed = server.compile(json!({"source": "?"}));
    let id = crate::links::share(&server, &failed.id, json!([]));
    server.get(&format!("/s/{id}"));
    server.get(&format!("/{id}"));
    let _running = start_job(&server, ENDLESS);
    let metrics = text(server.get("/metrics"));
    for line in [
        r#"lowerdeck_http_requests_total{route="/api/v1/compile",status="200"} 2"#,
        r#"lowerdeck_http_requests_total{route="none",status="404"} 1"#,
        r#"lowerdeck_http_request_duration_seconds_count{route="/s/{id}"} 1"#,
        r#"lowerdeck_jobs_total{outcome="error"} 1"#,
        "lowerdeck_jobs_in_flight 1",
        "lowerdeck_links_created_total 1",
    ] {
        assert!(metrics.lines().any(|found| found == line), "no `{line}` in: {metrics}");
    }
    assert!(!metrics.contains(&id));
}

#[test]
fn every_flag_has_a_variable_and_help_shows_no_value() {
    let flag = regex::Regex::new(r"(?m)^ {2,6}(?:-\w, )?--([a-z-]+)").unwrap();
    for command in [&["serve"][..], &["run"], &["plot"], &["gen"], &["share"], &["links", "export"]]
    {
        let secrets = [("LOWERDECK_TOKEN", "canary"), ("LOWERDECK_DATABASE", "canary")];
        let help = run(binary().args(command).arg("--help").envs(secrets)).stdout;
        assert!(flag.find_iter(&help).count() > 2 && !help.contains("canary"), "{help}");
        for (_, [name]) in flag.captures_iter(&help).map(|found| found.extract()) {
            let variable = format!("[env: LOWERDECK_{}]", name.to_uppercase().replace('-', "_"));
            assert!(name == "help" || help.contains(&variable), "no {variable} in: {help}");
        }
    }
    let variables =
        [("LOWERDECK_JSON", "1"), ("LOWERDECK_KERNEL", "abs"), ("LOWERDECK_UNTIL", "asm")];
    let ran = run(binary().args(["run", "--until", "source"]).envs(variables));
    let trace: lowerdeck_api::Trace = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    assert_eq!(trace.names(), ["source"]);
}
