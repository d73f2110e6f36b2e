//! Other sites, the token and the rate limit.

use super::{COMPILE, EMPTY};
use crate::{
    cli::lowerdeck,
    server::{Server, refused, text},
};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::fs::{self, File};
use uuid::Uuid;

#[test]
fn a_rebound_name_is_refused() {
    let server = Server::with(&["--allow-host", "DevBox:1,other"]);
    for host in ["evil.test", "localhost.evil.test:80", "127.0.0.1.evil.test", "a@localhost"] {
        for (path, body) in [("/", ""), ("/api/v1/kernels", ""), (COMPILE, EMPTY)] {
            let headers = [("host", host), ("origin", &format!("http://{host}"))];
            refused(server.send(path, &headers, body), 403, "--public-url or --allow-host");
        }
    }
    for host in
        ["localhost:9000", "LOCALHOST.", "a.localhost", "[::1]:80", "127.0.0.2", "devbox:80"]
    {
        assert_eq!(server.send(COMPILE, &[("host", host)], EMPTY).status(), 200, "{host}");
    }
}

#[test]
fn another_site_can_link_to_the_server_but_not_drive_it() {
    let server = Server::start();
    let (cross, navigate) = (("sec-fetch-site", "cross-site"), ("sec-fetch-mode", "navigate"));
    let cases: [(&[_], _, _); 12] = [
        (&[("origin", "https://evil.test"), ("content-type", "text/plain")], EMPTY, 403),
        (&[("origin", "null")], EMPTY, 403),
        (&[("origin", "http://127.0.0.1:1")], EMPTY, 403),
        (&[("origin", &format!("{}.evil.test", server.url))], EMPTY, 403),
        (&[("sec-fetch-site", "same-site")], EMPTY, 403),
        (&[cross, navigate], EMPTY, 403),
        (&[cross, ("sec-fetch-mode", "no-cors")], "", 403),
        (&[cross, navigate], "", 200),
        (&[("sec-fetch-site", "none")], "", 200),
        (&[("origin", &server.url), ("content-type", "text/plain")], EMPTY, 200),
        (&[("origin", "https://tunnel.test"), ("sec-fetch-site", "same-origin")], EMPTY, 200),
        (&[], EMPTY, 200),
    ];
    for (headers, body, status) in cases {
        let response = server.send(if body.is_empty() { "/" } else { COMPILE }, headers, body);
        assert_eq!(response.status(), status, "{headers:?}");
        assert!(!response.headers().contains_key("access-control-allow-origin"));
    }
}

#[test]
fn every_answer_has_a_strict_policy_and_each_page_its_own_nonce() {
    let server = Server::start();
    let mut nonces = std::collections::HashSet::new();
    for path in ["/", "/", "/kernels", "/s/none", "/api/v1/kernels", "/nothing"] {
        let response = server.get(path);
        let policy = response.headers()["content-security-policy"].to_str().unwrap().to_owned();
        assert!(policy.contains("default-src 'none'") && policy.contains("frame-ancestors 'none'"));
        assert!(!policy.contains("'unsafe-") && !policy.contains('*'), "{policy}");
        assert_eq!(response.headers()["x-content-type-options"], "nosniff");
        if let Some((_, nonce)) = policy.trim_end_matches('\'').split_once("'nonce-") {
            assert!(text(response).contains(&format!("name=\"csp-nonce\" content=\"{nonce}\"")));
            nonces.insert(nonce.to_owned());
        }
    }
    assert_eq!(nonces.len(), 5);
}

#[test]
fn a_token_guards_all_but_the_health_check_and_stays_out_of_the_log() {
    let server = Server::prepared(|command, data| {
        command.env("LOWERDECK_TOKEN", "canary:1\n").env("RUST_LOG", "trace");
        command.stderr(File::create(data.join("log")).unwrap());
    });
    assert_eq!(server.get("/healthz").status(), 200);
    for (path, body) in [("/", ""), ("/metrics", ""), ("/s/a", ""), ("/a", ""), (COMPILE, EMPTY)] {
        let response = server.send(path, &[], body);
        assert!(response.headers()["www-authenticate"].to_str().unwrap().starts_with("Basic"));
        refused(response, 401, "needs its access token");
    }
    let basic = |pair: &str| format!("Basic {}", BASE64_STANDARD.encode(pair));
    for (authorization, status) in [
        ("Bearer canary:1", 200),
        ("bearer  canary:1", 200),
        (&basic("anyone:canary:1"), 200),
        (&basic("canary:1"), 401),
        ("Bearer canary:", 401),
        ("Bearer canary:11", 401),
        ("Bearer", 401),
    ] {
        let response = server.send(COMPILE, &[("authorization", authorization)], EMPTY);
        assert_eq!(response.status(), status, "{authorization}");
    }
    let log = fs::read_to_string(server.data.path().join("log")).unwrap();
    assert!(log.contains(COMPILE) && !log.contains("canary"));
}

#[test]
fn a_client_over_its_rate_is_told_when_to_return_and_can_still_read() {
    let server = Server::with(&["--rate-limit", "1"]);
    assert_eq!(server.post(COMPILE, EMPTY).status(), 200);
    // No proxy is trusted, so this header makes no new client.
    let response = server.send(COMPILE, &[("x-forwarded-for", "192.0.2.1")], EMPTY);
    let seconds: u32 = response.headers()["retry-after"].to_str().unwrap().parse().unwrap();
    assert!((1..=60).contains(&seconds));
    refused(response, 429, "--rate-limit");
    assert_eq!(server.get("/").status(), 200);
    assert!((0..100).any(|_| server.get("/").status() == 429));
    assert_eq!(server.get("/healthz").status(), 200);
}

#[test]
fn only_a_server_off_loopback_limits_rates() {
    for (listen, is_public) in [("127.0.0.1:0", false), ("0.0.0.0:0", true)] {
        // The token keeps the network out while this listens.
        let server = Server::with(&["--listen", listen, "--token", &Uuid::new_v4().to_string()]);
        assert_eq!((0..1000).any(|_| server.post(COMPILE, "{}").status() == 429), is_public);
    }
}

#[test]
fn a_server_on_every_address_answers_only_to_its_own_names() {
    for names in ["", "other, Box.Test."] {
        let token = Uuid::new_v4().to_string();
        let server = Server::prepared(|command, data| {
            command.args(["--listen", "0.0.0.0:0", "--token", &token]);
            command.env("LOWERDECK_ALLOW_HOST", names).env_remove("RUST_LOG");
            command.stderr(File::create(data.join("log")).unwrap());
        });
        let bearer = ("authorization", &*format!("Bearer {token}"));
        let named = |host| server.send(COMPILE, &[bearer, ("host", host)], EMPTY);
        for host in ["localhost:8080", "192.0.2.7:8080", "[2001:db8::1]"] {
            assert_eq!(named(host).status(), 200, "{host}");
        }
        refused(named("evil.test:8080"), 403, "--allow-host evil.test");
        assert_eq!(named("box.test:8080").status() == 200, !names.is_empty());
        let log = fs::read_to_string(server.data.path().join("log")).unwrap();
        assert_eq!(log.contains("--allow-host NAME"), names.is_empty(), "{log}");
    }
}

#[test]
fn a_name_that_could_match_nothing_stops_the_start() {
    let data = tempfile::tempdir().unwrap();
    for name in ["*", "https://box.test"] {
        let ran = lowerdeck(
            data.path(),
            &["serve", "--listen", "127.0.0.1:0", "--data", ".", "--allow-host", name],
        );
        assert!(ran.status == 1 && ran.stderr.contains("give a whole name"), "{}", ran.stderr);
    }
}
