//! What works when nothing goes wrong.

use super::{Stream, Worker, await_busy, broker::Broker, list, nap};
use crate::{
    api::eventually,
    cli::SQUARE,
    links::noise,
    server::{Checks, Server, refused, text},
    toolchains,
    turns::spin,
};
use lowerdeck_api::{
    Candidates, PassList, Progress, Provenance, Target, Trace, workers::WorkerState,
};
use serde_json::{Value, json};
use std::fs;

#[test]
fn a_server_without_nats_lists_itself() {
    let server = Server::with(&["--workers", "3"]);
    let trace = server.run(SQUARE, &[]);
    let list = list(&server);
    let [own] = &list.workers[..] else { panic!("{list:?}") };
    assert_eq!((list.nats, own.slots, own.busy, own.jobs), (false, 3, 0, 1));
    assert_eq!(own.toolchain, trace.toolchain);
}

/// Less what differs from one compilation to the next.
fn lasting(mut trace: Trace) -> Trace {
    trace.steps.iter_mut().for_each(|step| step.micros = 0);
    trace.run.iter_mut().for_each(|run| (run.nanos, run.work) = Default::default());
    Trace { id: String::new(), ..trace }
}

#[test]
fn a_worker_gives_what_the_local_pool_gives() {
    let broker = Broker::start();
    let (local, remote, _worker) = (Server::start(), broker.server(), broker.worker("one"));
    let add = |x: &str| {
        let inputs = crate::server::typed(&[x, "[10, 20]"]);
        json!({"kernel": "add_v2", "run": {"inputs": inputs, "repeat": 3}})
    };
    let trap = "func.func @main() {\n llvm.intr.trap\n return\n}";
    for request in [
        add("[1, 2]"),
        // From the cache.
        add("[3, 4]"),
        json!({"source": SQUARE, "run": {}}),
        json!({"source": "func.func @main( {"}),
        json!({"source": trap, "run": {}}),
        // With a fix.
        json!({"source": SQUARE, "pipeline": "cse", "run": {}}),
        json!({"source": SQUARE, "run": {"simulate": true}}),
    ] {
        assert_eq!(lasting(remote.compile(request.clone())), lasting(local.compile(request)));
    }

    let answers = |server: &Server| {
        let id = server.compile(json!({"source": SQUARE, "pipeline": "cse"})).id;
        let step = |rest| text(server.get(&format!("/api/v1/traces/{id}/steps/1/{rest}")));
        (
            serde_json::from_str::<PassList>(&text(server.get("/api/v1/passes"))).unwrap(),
            serde_json::from_str::<Provenance>(&step("provenance?line=3")).unwrap(),
            serde_json::from_str::<Candidates>(&step("candidates")).unwrap().candidates.remove(0),
        )
    };
    assert_eq!(answers(&remote), answers(&local));
    assert!(has_zygote(&local) && !has_zygote(&remote));
}

fn has_zygote(server: &Server) -> bool {
    let is_zygote = |child: &str| {
        fs::read_to_string(format!("/proc/{child}/cmdline")).is_ok_and(|it| it.contains("zygote"))
    };
    let threads = fs::read_dir(format!("/proc/{}/task", server.process.id())).unwrap();
    threads
        .filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("children")).ok())
        .any(|children| children.split_whitespace().any(is_zygote))
}

#[test]
fn workers_come_and_go_and_a_job_with_none_is_told() {
    let broker = Broker::start();
    let server = broker.server();
    let request = json!({"source": SQUARE, "run": {}}).to_string();
    refused(server.post("/api/v1/compile", &request), 503, "no worker");
    Stream::start(&server, &nap(0)).finish().fails_with(&["no worker"]);
    refused(server.get("/api/v1/passes"), 503, "no worker");
    assert!(list(&server).nats && list(&server).workers.is_empty());

    let worker = broker.worker("one");
    let trace = server.run(SQUARE, &[]);
    assert_eq!(trace.outputs(), ["i32 [] [49]"]);
    let listed = list(&server).workers.remove(0);
    assert_eq!((&*listed.name, listed.target, listed.slots), ("one", Target::Cpu, 1));
    assert_eq!((listed.toolchain, listed.state), (trace.toolchain.clone(), WorkerState::Ready));
    assert!(trace.steps.last().unwrap().summary.ends_with(&listed.cpu) && listed.cores > 0);
    // A server that starts later knows the worker from its first request on.
    broker.server().run(SQUARE, &[]).ok();

    drop(worker);
    refused(server.post("/api/v1/compile", &request), 503, "no worker");
    assert!(list(&server).workers.is_empty());
}

#[test]
fn a_server_admits_what_its_workers_have_room_for_and_cancelling_reaches_them() {
    let broker = Broker::start();
    let server = Server::with(&["--nats", &broker.url(), "--queue", "2"]);
    let _worker =
        Worker::launch(Worker::command(&broker.url()).args(["--name=a", "--max-time=999"]));
    let [mut endless, abandoned, waiting] =
        [999, 998, 997].map(|it| Stream::start(&server, &nap(it)));
    endless.until_step("emit-assembly");
    refused(server.post("/api/v1/compile", &nap(0).to_string()), 503, "queue is full");
    drop(abandoned);
    eventually(|| text(server.get("/metrics")).contains("lowerdeck_jobs_in_flight 2"));
    assert_eq!(server.compile(nap(0)).outputs(), ["i32 [] [7]"]);

    drop((endless, waiting));
    await_busy(&server, &[]);
    server.run(SQUARE, &[]).ok();
}

#[test]
fn what_is_larger_than_a_message_arrives_whole() {
    let broker = Broker::with("max_payload: 16KB");
    let (server, _worker) = (broker.server(), broker.worker("one"));
    let blob = noise(3 << 20);
    let source = format!("module attributes {{test.blob = \"{blob}\"}} {{}}");
    let trace = server.compile(json!({"source": source, "pipeline": "cse", "until": "mlir"}));
    assert!(trace.ok().last_mlir().contains(&blob));

    let numbers: Vec<i32> = (0..100_000).map(|n| n * 7919).collect();
    let input = json!({"dtype": "i32", "shape": [numbers.len()], "data": numbers});
    let run = json!({"inputs": [input], "whole_outputs": true});
    let trace = server.compile(json!({"kernel": "neg", "elem_type": "i32", "run": run}));
    let negated: Value = numbers.iter().map(|n| -n).collect();
    assert!(trace.outputs() == [format!("i32 [100000] {negated}")]);
}

#[test]
fn a_job_goes_to_a_worker_that_has_its_tool() {
    let broker = Broker::start();
    let (server, _bare) = (broker.server(), broker.worker("a"));
    server.compile(toolchains::request("auto")).fails_with(&["no toolchain `old`"]);
    let mut command = Worker::command(&broker.url());
    let _equipped = Worker::launch(command.args(["--name=b", &toolchains::offer()]));
    eventually(|| list(&server).workers.iter().flat_map(|it| &it.tools).any(|it| it.name == "old"));
    for pipeline in ["auto", "cse,auto", "canonicalize,plain"] {
        assert_eq!(server.compile(toolchains::request(pipeline)).outputs(), ["i32 [] [42]"]);
    }
    assert_eq!(list(&server).workers[0].jobs, 0);
}

#[test]
fn a_job_that_no_worker_has_room_for_is_told_its_place() {
    let broker = Broker::start();
    let (server, _worker) = (broker.server(), broker.worker("one"));
    // A slot takes sixteen.
    let mut spinning: Vec<_> = (0..20).map(|it| spin(&server, &it.to_string())).collect();
    assert!(spinning[19].any(|it| matches!(it, Progress::Waiting { place: 2..=20 })));
}
