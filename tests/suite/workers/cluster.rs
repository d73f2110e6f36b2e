//! NATS without what the queue needs, and a cluster that loses a node.

use super::broker::Broker;
use crate::{
    api::eventually,
    server::{Checks, refused, text},
};
use serde_json::json;
use std::net::TcpListener;

#[test]
fn with_no_jetstream_a_request_fails_and_says_why() {
    let mut broker = Broker::start();
    let (server, _worker) = (broker.server(), broker.worker("only"));
    broker.kill();
    broker.configure("");
    broker.revive();
    eventually(|| super::list(&server).workers.len() == 1);
    refused(server.post("/api/v1/compile", r#"{"kernel": "abs"}"#), 503, "JetStream");
}

fn cluster() -> [Broker; 3] {
    // Below those that the system hands out, which another test could get meanwhile.
    let is_free = |&port: &u16| TcpListener::bind(("127.0.0.1", port)).is_ok();
    let mut free = (fastrand::u16(20_000..30_000)..).filter(is_free);
    let ports = [(); 3].map(|()| free.next().unwrap());
    let routes = ports.map(|it| format!("\"nats://127.0.0.1:{it}\"")).join(", ");
    let nodes = ports.map(|port| {
        Broker::with(&format!("server_name: n{port}\nhttp: \"127.0.0.1:-1\"\ncluster {{ name: c, listen: \"127.0.0.1:{port}\", routes: [{routes}] }}"))
    });
    nodes.iter().for_each(Broker::await_streams);
    nodes
}

/// Each in a new cluster: a node of NATS 2.9 that is started again does not always catch up.
#[test]
fn the_queue_outlasts_any_one_node_of_three() {
    for lost in 0..3 {
        let mut nodes = cluster();
        let (_worker, server) = (nodes[0].worker("only"), nodes[0].server());
        server.compile(json!({"source": "// Before."})).ok();
        nodes[lost].kill();
        let request = json!({"source": "func.func @f() { return }"}).to_string();
        eventually(|| text(server.post("/api/v1/compile", &request)).contains("emit-assembly"));
        server.compile(json!({"source": "// After."})).ok();
    }
}
