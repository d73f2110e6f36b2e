//! NATS without what the queue needs, and a cluster that loses a node.

use super::{Worker, broker::Broker};
use crate::{
    api::eventually,
    server::{Checks, Server, refused, text},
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

#[test]
fn the_queue_outlasts_any_one_node_of_three() {
    let ports = [(); 3]
        .map(|()| TcpListener::bind("127.0.0.1:0").unwrap())
        .map(|it| it.local_addr().unwrap().port());
    let routes = ports.map(|it| format!("\"nats://127.0.0.1:{it}\"")).join(", ");
    let mut nodes = ports.map(|port| {
        Broker::with(&format!("server_name: n{port}\nhttp: \"127.0.0.1:-1\"\ncluster {{ name: c, listen: \"127.0.0.1:{port}\", routes: [{routes}] }}"))
    });
    let (_worker, server) =
        (Worker::named(&nodes[0].url(), "only"), Server::with(&["--nats", &nodes[0].url()]));
    for (at, node) in nodes.iter_mut().enumerate() {
        node.kill();
        let request = json!({"source": format!("// {at}\nfunc.func @f() {{ return }}")});
        eventually(|| {
            text(server.post("/api/v1/compile", &request.to_string())).contains("emit-assembly")
        });
        server.compile(json!({"source": format!("// {at} again")})).ok();
        node.revive();
        node.await_streams();
    }
}
