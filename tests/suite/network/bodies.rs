//! Large requests.

use super::{COMPILE, EMPTY};
use crate::{
    api::eventually,
    server::{Server, refused},
};
use serde_json::json;
use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
};

/// Sends the head of a request and so many bytes of its body.
fn begin(server: &Server, length: usize, sent: usize) -> TcpStream {
    let mut socket = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    let head = format!("POST {COMPILE} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}");
    write!(socket, "{head}\r\n\r\n{}", " ".repeat(sent)).unwrap();
    socket
}

#[test]
fn a_body_over_the_limit_is_refused_before_it_is_sent() {
    let server = Server::start();
    let status = BufReader::new(begin(&server, (128 << 20) + 1, 0)).lines().next();
    assert!(status.unwrap().unwrap().contains("413"));

    let inputs = format!(r#"{{"run": {{"inputs": [{{"data": [{}0]}}]}}}}"#, "0,".repeat(17 << 20));
    refused(server.post(COMPILE, &inputs), 413, "inputs are over the size limit of 32 MiB");
    let source = json!({"source": " ".repeat(34 << 20), "opt_level": 9}).to_string();
    refused(server.post(COMPILE, &source), 400, "opt_level");
}

#[test]
fn large_bodies_share_a_budget_that_small_ones_do_not_need() {
    let server = Server::with(&["--max-request", "2"]);
    let large = format!("{EMPTY}{}", " ".repeat(3 << 19));
    refused(server.post(COMPILE, &large.repeat(20)), 413, "--max-request");
    let _promises = [(); 8].map(|()| begin(&server, 2 << 20, 0));
    assert_eq!(server.post(COMPILE, &large).status(), 200);

    let mut uploads = Vec::new();
    eventually(|| {
        uploads.push(begin(&server, 2 << 20, 3 << 19));
        server.post(COMPILE, &large).headers().contains_key("retry-after")
    });
    assert_eq!(server.post(COMPILE, EMPTY).status(), 200);
    drop(uploads);
    eventually(|| server.post(COMPILE, &large).status() == 200);
}
