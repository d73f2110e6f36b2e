//! A deployment under a path. The tests send what a proxy would.

use super::{COMPILE, EMPTY};
use crate::server::{Server, text};
use serde_json::{Value, json};

#[test]
fn the_path_may_be_stripped_or_left_on() {
    let server = Server::with(&["--public-url", "https://Tools.test/team/mlir/"]);
    let origin = ("origin", "https://tools.test");
    for (prefix, headers) in
        [("", &[origin][..]), ("/team/mlir", &[origin, ("host", "tools.test")])]
    {
        let call =
            |path: &str, body: &str| text(server.send(&format!("{prefix}{path}"), headers, body));
        let trace: Value = serde_json::from_str(&call(COMPILE, EMPTY)).unwrap();
        let link = call("/api/v1/links", &json!({"trace": trace["id"]}).to_string());
        let link: Value = serde_json::from_str(&link).unwrap();
        let (id, url) = (link["id"].as_str().unwrap(), link["url"].as_str().unwrap());
        assert_eq!(url, format!("https://tools.test/team/mlir/s/{id}"));
        let page = call(&format!("/s/{id}?step=0"), "");
        assert!(
            page.contains("<base href=\"./../\"") && page.contains(&format!("\"{url}?step=0\""))
        );
        assert!(call("/", "").contains("<base href=\"./\""));
    }
    let bare = server.send("/team/mlir?a=1", &[], "");
    assert_eq!(bare.headers()["location"], "/team/mlir/?a=1");
    assert_eq!(server.get("/team/mlirhealthz").status(), 404);
    for header in [("host", "evil.test"), ("origin", "http://tools.test")] {
        assert_eq!(server.send(COMPILE, &[header], EMPTY).status(), 403);
    }
}

#[test]
fn each_client_behind_a_proxy_has_its_own_rate() {
    let server = Server::with(&["--public-url", "https://tools.test", "--rate-limit", "1"]);
    for (forwarded_for, status) in [
        ("192.0.2.1", 400),
        ("192.0.2.2:4000", 400),
        ("192.0.2.1", 429),
        ("192.0.2.3, 192.0.2.1", 429),
        ("2001:db8::1", 400),
        ("2001:db8::2", 429),
    ] {
        let response = server.send(COMPILE, &[("x-forwarded-for", forwarded_for)], "{}");
        assert_eq!(response.status(), status, "{forwarded_for}");
    }
}
