//! The routes: their JSON, statuses, caches and queue.

use crate::{
    sandbox::ENDLESS,
    server::{Checks, Server, text, typed},
};
use lowerdeck_api::{ErrorBody, Progress};
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    time::Duration,
};

const COMPILE: &str = "/api/v1/compile";

/// Waits for something that happens in the background. The deadline only ends a failed test.
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let held = (0..1200).any(|_| {
        std::thread::sleep(Duration::from_millis(50));
        holds()
    });
    assert!(held);
}

#[test]
fn the_json_of_a_trace() {
    let request = r#"{"kernel": "add_v2", "elem_type": "f32", "target": "cpu", "run": {"inputs": [
        {"dtype": "f32", "shape": [2, 1], "data": [1, 2]},
        {"dtype": "f32", "shape": [3], "data": [10, 20, "nan"]}]}}"#;
    let trace: Value = serde_json::from_str(&text(Server::start().post(COMPILE, request))).unwrap();
    assert_eq!((&trace["status"], &trace["diagnostics"]), (&json!("ok"), &json!([])));
    assert!(trace["toolchain"].as_str().unwrap().starts_with("22."));
    assert!(trace["pipeline"].as_str().unwrap().starts_with("builtin.module("));
    let mut kinds = Vec::new();
    for step in trace["steps"].as_array().unwrap() {
        assert!(
            step["name"].is_string() && step["changed"].is_boolean() && step.get("text").is_none()
        );
        assert!(["micros", "lines", "ops"].iter().all(|key| step[key].is_u64()));
        kinds.push(step["kind"].as_str().unwrap());
    }
    kinds.dedup();
    assert_eq!(kinds, ["source", "mlir", "llvm-ir", "asm"]);
    let run = &trace["run"];
    assert_eq!((&run["device"], &run["stdout"]), (&json!("cpu"), &json!("")));
    assert_eq!(
        run["outputs"],
        json!([{"dtype": "f32", "shape": [2, 3], "data": [11.0, 21.0, "nan", 12.0, 22.0, "nan"]}])
    );
    assert!(run["nanos"]["min"].is_u64() && run["nanos"]["median"].is_u64());
}

#[test]
fn malformed_requests_get_a_reason() {
    let server = Server::with(&["--max-request", "1"]);
    let input = |input: &str| format!(r#"{{"kernel": "abs", "run": {{"inputs": [{input}]}}}}"#);
    for (body, status, reason) in [
        ("func.func".into(), 400, "JSON object"),
        ("{}".into(), 400, "either `source` or `kernel`"),
        (r#"{"sauce": ""}"#.into(), 400, "unknown field `sauce`"),
        (r#"{"kernel": "tan_j"}"#.into(), 400, "`tanh`"),
        (r#"{"kernel": "abs", "elem_type": "f33"}"#.into(), 400, "elem_type: `f33`"),
        (r#"{"kernel": "abs", "opt_level": 4}"#.into(), 400, "opt_level"),
        (r#"{"kernel": "abs", "tile_size": [0]}"#.into(), 400, "tile_size"),
        (input(r#"{"shape": [3], "data": [1]}"#), 400, "input 1: 1 values"),
        (input(r#"{"dtype": "ui8", "data": [256]}"#), 400, "0 to 255"),
        (input(r#"{"data": [[1, 2, 3]]}"#), 400, "data is flat"),
        (json!({"source": " ".repeat(1 << 20)}).to_string(), 413, "limit of 1 MiB"),
    ] {
        let response = server.post(COMPILE, &body);
        assert_eq!(response.status(), status, "{reason}");
        let ErrorBody { error } = serde_json::from_str(&text(response)).unwrap();
        assert!(error.contains(reason), "{error}");
    }
    assert_eq!(server.get(COMPILE).status(), 405);
    assert_eq!(server.get("/api/v1/nothing").status(), 404);
    assert_eq!(server.get("/healthz").status(), 200);
}

#[test]
fn steps_resolve_across_a_restart_and_then_expire() {
    let mut server = Server::start();
    let trace = server.compile(json!({"kernel": "abs"}));
    let step =
        |server: &Server, n: usize| server.get(&format!("/api/v1/traces/{}/steps/{n}", trace.id));
    for _ in 0..2 {
        for (n, wanted) in trace.steps.iter().enumerate() {
            let response = step(&server, n);
            assert_eq!(response.headers()["content-type"], "text/plain; charset=utf-8");
            assert_eq!(Some(&*text(response)), wanted.text.as_deref());
        }
        assert_eq!(step(&server, trace.steps.len()).status(), 404);
        server.restart(&[]);
    }
    server.restart(&["--keep-traces", "0"]);
    assert_eq!(step(&server, 0).status(), 410);
    assert_eq!(std::fs::read_dir(server.data.path().join("traces")).unwrap().count(), 0);
}

#[test]
fn a_full_store_leaves_compiling_at_work() {
    let trace = Server::with(&["--trace-store-size", "0"])
        .compile(json!({"kernel": "abs", "inline_text": false}));
    assert!(
        trace.ok().messages().contains("store is full") && trace.last_mlir().contains("llvm.func")
    );
}

#[test]
fn steps_are_cached_and_runs_are_not() {
    let server = Server::start();
    let source = "func.func private @getpid() -> i32
    func.func @f(%x: i32) -> (i32, i32) {
      %pid = func.call @getpid() : () -> i32
      return %x, %pid : i32, i32
    }";
    let compiled = server.compile(json!({"source": source}));
    let [first, second, other] = ["1", "1", "2"].map(|input| server.run(source, &[input]));
    assert!(
        !compiled.cached && first.cached && first.steps == compiled.steps && first.id != second.id
    );
    assert_ne!(first.outputs()[1], second.outputs()[1]);
    assert_eq!(other.outputs()[0], "i32 [] [2]");
    assert!(!server.compile(json!({"source": source, "opt_level": 1})).cached);
}

#[test]
fn steps_arrive_and_resolve_while_the_job_runs() {
    let server = Server::with(&["--max-time", "4"]);
    let response =
        server.post("/api/v1/compile/stream", &json!({"source": ENDLESS, "run": {}}).to_string());
    let lines = BufReader::new(response.into_body().into_reader()).lines();
    let mut events = lines.map(|line| serde_json::from_str::<Progress>(&line.unwrap()).unwrap());
    let Some(Progress::Started { id }) = events.next() else { panic!("no start") };
    assert!(events.any(|event| matches!(event, Progress::Step(step) if step.name == "parse")));
    assert!(text(server.get(&format!("/api/v1/traces/{id}/steps/1"))).starts_with("module {"));
    assert_eq!(server.get(&format!("/api/v1/traces/{id}")).status(), 409);
    let Some(Progress::Done(trace)) = events.last() else { panic!("no end") };
    assert_eq!(trace.fails_with(&["timed out"]).id, id);
}

#[test]
fn a_full_queue_refuses_and_a_closed_connection_frees_it() {
    let server = Server::with(&["--workers", "1", "--queue", "0", "--max-time", "600"]);
    let body = json!({"source": ENDLESS, "run": {}}).to_string();
    let small = || server.post(COMPILE, r#"{"source": ""}"#);
    for route in [COMPILE, "/api/v1/compile/stream"] {
        let mut held = None;
        // The probe may take the one place first, and then the endless job is the one refused.
        eventually(|| {
            let response = small();
            if response.status() == 503 && held.is_some() {
                return response.headers()["retry-after"] == "1";
            }
            let socket =
                held.insert(TcpStream::connect(server.url.trim_start_matches("http://")).unwrap());
            write!(
                socket,
                "POST {route} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            )
            .unwrap();
            false
        });
        drop(held);
        eventually(|| small().status() == 200);
    }
}

#[test]
fn an_endless_job_does_not_hold_up_a_timed_one() {
    let server = Server::with(&["--max-time", "600"]);
    let _endless =
        server.post("/api/v1/compile/stream", &json!({"source": ENDLESS, "run": {}}).to_string());
    let timed =
        server.compile(json!({"kernel": "abs", "run": {"inputs": typed(&["-1"]), "repeat": 50}}));
    assert_eq!(timed.ok().run.as_ref().unwrap().calls, 50);
}

#[test]
fn the_page_is_embedded_with_cache_headers() {
    let server = Server::start();
    let page = server.get("/");
    assert_eq!(page.headers()["cache-control"], "no-cache");
    let page = text(page);
    let assets: Vec<_> = regex::Regex::new(r#"assets/[^"']+"#)
        .unwrap()
        .find_iter(&page)
        .map(|found| found.as_str())
        .collect();
    assert!(!assets.is_empty(), "{page}");
    for asset in assets {
        let response = server.get(&format!("/{asset}"));
        assert!(
            response.headers()["cache-control"].to_str().unwrap().contains("immutable"),
            "{asset}"
        );
    }
}

#[test]
fn answers_are_compressed() {
    let server = Server::start();
    let request =
        ureq::get(format!("{}/api/v1/kernels", server.url)).header("accept-encoding", "gzip");
    assert_eq!(
        request.config().proxy(None).build().call().unwrap().headers()["content-encoding"],
        "gzip"
    );
}
