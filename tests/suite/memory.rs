//! What large tensors, logs and unread answers take of the server and of the command line.

use crate::{
    api::eventually,
    cli::folder_with,
    network::operating::descendants,
    numpy::npy,
    server::{Checks, Server, binary, refused, text},
};
use lowerdeck_api::{Element, Progress, Trace};
use serde_json::{Value, json};
use std::{
    fs,
    io::{self, BufRead, BufReader, Write},
    net::TcpStream,
    process::Stdio,
    thread::sleep,
    time::Duration,
};

const MIB: usize = 1 << 20;
const COMPILE: &str = "/api/v1/compile";
const STREAM: &str = "/api/v1/compile/stream";
/// Large tensors are slow on a busy machine.
const PATIENT: &str = "--max-time=300";
const BUDGET: &str = "budget of 16 MiB (twice --max-request)";

/// A figure of `/proc/PID/status`, in bytes. A process that has ended has none.
fn figure(pid: u32, name: &str) -> usize {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix(name));
    line.map_or(0, |line| line.trim_end_matches("kB").trim().parse::<usize>().unwrap() << 10)
}

/// A server whose memory is at rest: it has its index, and has run a job.
fn settled() -> Server {
    let server = Server::with(&[PATIENT]);
    // On a busy machine the index waits for a free core, and is as much at rest.
    let is_building = |_: &_| text(server.get("/api/v1/index")).contains(r#""building":true"#);
    (0..300).take_while(is_building).for_each(|_| sleep(Duration::from_millis(100)));
    server.compile(whole("iota", 4096)).ok();
    server
}

/// How far `work` takes the server's memory above what it was.
fn growth(server: &Server, work: impl FnOnce()) -> usize {
    let pid = server.process.id();
    // This sets the peak back to the present.
    fs::write(format!("/proc/{pid}/clear_refs"), "5").unwrap();
    let before = figure(pid, "VmHWM:");
    work();
    figure(pid, "VmHWM:").saturating_sub(before)
}

/// For an output of so many bytes.
fn whole(fill: &str, bytes: usize) -> Value {
    let inputs = [json!({"fill": fill, "shape": [bytes / 4]})];
    json!({"kernel": "abs", "run": {"inputs": inputs, "whole_outputs": true}})
}

/// Asks, and reads no more than up to the line that has these words.
fn stalled(server: &Server, path: &str, body: &str, words: &str) -> BufReader<TcpStream> {
    let mut socket = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    let (method, length) = (if body.is_empty() { "GET" } else { "POST" }, body.len());
    write!(socket, "{method} {path} HTTP/1.1\r\nHost: localhost\r\n").unwrap();
    write!(socket, "Connection: close\r\nContent-Length: {length}\r\n\r\n{body}").unwrap();
    let mut reader = BufReader::new(socket);
    let mut pieces = (&mut reader).split(b':').map(Result::unwrap);
    assert!(pieces.any(|piece| String::from_utf8_lossy(&piece).contains(words)), "no `{words}`");
    reader
}

fn last_of_stream(server: &Server, request: &Value) -> Trace {
    let lines = text(server.post(STREAM, &request.to_string()));
    match serde_json::from_str(lines.lines().last().unwrap()).unwrap() {
        Progress::Done(trace) => *trace,
        other => panic!("the stream ends with {other:?}"),
    }
}

#[test]
fn a_large_output_takes_the_server_little_more_than_its_bytes() {
    let (server, bytes) = (settled(), 16 * MIB);
    let grown = growth(&server, || {
        let mut answer = server.post(COMPILE, &whole("random", bytes).to_string()).into_body();
        let read = io::copy(&mut answer.as_reader(), &mut io::sink()).unwrap();
        assert!(read as usize > 4 * bytes);
    });
    assert!(grown < 2 * bytes, "{grown}");
}

#[test]
fn a_long_list_takes_the_server_a_few_times_its_json() {
    let (server, count) = (settled(), MIB);
    let data = format!("[{}3]", "1,".repeat(count - 1));
    let request = |inputs: &str| {
        format!(r#"{{"kernel": "neg", "elem_type": "i8", "run": {{"inputs": [{inputs}]}}}}"#)
    };
    let grown = growth(&server, || {
        let answer = text(server.post(COMPILE, &request(&format!(r#"{{"data": {data}}}"#))));
        let run = serde_json::from_str::<Trace>(&answer).unwrap().ok().run.clone().unwrap();
        let summary = run.outputs[0].summary.as_ref().unwrap();
        assert_eq!((summary.count, summary.min), (count as u64, Element::Int(-3)));
        refused(server.post(COMPILE, &request(&format!(r#"{{"data": [{data}]}}"#))), 400, "flat");
    });
    assert!(grown < 8 * data.len(), "{grown}");
    refused(server.post(COMPILE, &request(&"{},".repeat(count / 2))), 400, "65,536 inputs");
}

#[test]
fn a_streamed_answer_is_whole_on_every_route_and_after_a_restart() {
    let (mut server, request) = (Server::start(), whole("iota", MIB));
    let is_whole = |trace: &Trace| {
        let wanted = (0..MIB / 4).map(|n| Element::Float(n as f64));
        trace.ok().run.as_ref().unwrap().outputs[0].elements().iter().eq(wanted)
    };
    let trace = last_of_stream(&server, &request);
    assert!(is_whole(&trace) && is_whole(&server.compile(request)));
    server.restart(&[]);
    let stored = text(server.get(&format!("/api/v1/traces/{}", trace.id)));
    assert!(is_whole(&serde_json::from_str(&stored).unwrap()));
}

#[test]
fn answers_that_nobody_reads_keep_out_only_other_large_ones() {
    let server = Server::with(&["--max-request=8", PATIENT]);
    let (large, body) = (whole("random", 10 * MIB), whole("random", 10 * MIB).to_string());
    let id = last_of_stream(&server, &whole("ones", 10 * MIB)).id;
    let stored = format!("/api/v1/traces/{id}");
    let is_free = || server.get(&stored).status() == 200;
    for (path, body) in [(COMPILE, &*body), (STREAM, &body), (&stored, "")] {
        eventually(|| text(server.get("/metrics")).contains("lowerdeck_budget_used_bytes 0\n"));
        let unread = stalled(&server, path, body, "\"data\"");
        let refusal = server.post(COMPILE, &large.to_string());
        assert!(refusal.headers().contains_key("retry-after"));
        refused(refusal, 503, BUDGET);
        refused(server.get(&stored), 503, BUDGET);
        last_of_stream(&server, &large).fails_with(&[BUDGET]);
        server.compile(whole("ones", 4096)).ok();
        drop(unread);
    }
    eventually(is_free);
}

#[test]
fn a_logs_steps_count_and_the_readers_of_one_step_count_once() {
    let server = Server::with(&["--max-request=8", PATIENT]);
    let header = "// -----// IR Dump After CSE (cse) //----- //";
    let log = format!("{header}\nmodule attributes {{a.b = \"{}\"}} {{\n}}\n", "x".repeat(4 * MIB));
    let request = json!({"source": log, "language": "log", "inline_text": false});
    let step = format!("/api/v1/traces/{}/steps/0", server.compile(request.clone()).ok().id);
    let readers = [(); 8].map(|()| stalled(&server, &step, "", "200 OK"));
    assert!(text(server.get(&step)) == log);
    drop(readers);

    // The log's 4 MiB fit beside this, and its steps do not.
    eventually(|| text(server.get("/metrics")).contains("lowerdeck_budget_used_bytes 0\n"));
    let _unread = stalled(&server, COMPILE, &whole("random", 8 * MIB).to_string(), "\"data\"");
    last_of_stream(&server, &request).fails_with(&[BUDGET]);
}

#[test]
fn a_file_takes_a_few_times_its_size_in_all_processes_together() {
    let folder = folder_with("");
    // Sampling can miss a peak, and cannot make one up.
    let peak = |bytes: usize| {
        let file = npy("<f4", false, &[bytes / 4], &(-2.5f32).to_le_bytes().repeat(bytes / 4));
        fs::write(folder.path().join("x.npy"), file).unwrap();
        let mut command = binary();
        command.args(["run", "--kernel", "abs", "-i", "x.npy", "-o", "y.npy", PATIENT]);
        let mut process = command.current_dir(folder.path()).stdout(Stdio::null()).spawn().unwrap();
        let mut peak = 0;
        while process.try_wait().unwrap().is_none() {
            let all = descendants(process.id()).into_iter().chain([process.id()]);
            peak = peak.max(all.map(|pid| figure(pid, "RssAnon:")).sum());
            sleep(Duration::from_millis(1));
        }
        let saved = fs::read(folder.path().join("y.npy")).unwrap();
        assert!(saved[128..] == 2.5f32.to_le_bytes().repeat(bytes / 4));
        peak
    };
    let grown = peak(64 * MIB).saturating_sub(peak(4096));
    assert!(grown < 4 * 64 * MIB, "{grown}");
}
