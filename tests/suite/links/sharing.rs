//! Making links and opening them.

use super::{LINKS, commented, deployment::Deployment, noise, open, share};
use crate::{
    sandbox::ENDLESS,
    server::{Checks, Server, refused, text},
};
use lowerdeck_api::{Element, Progress};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};

on_both!(
    a_link_is_what_was_shared,
    texts_are_kept_once_until_their_last_link_goes,
    large_tensors_are_kept_in_pieces_and_come_back_whole
);

fn a_link_is_what_was_shared(mut site: Deployment) {
    // Long enough to be sent in pieces, which then end inside a character.
    let source = format!(
        "// \0 \u{1b}[2J \"\\ {}\r\nfunc.func @f(%a: tensor<2xi64>, %b: tensor<3xf64>) \
         -> (tensor<2xi64>, tensor<3xf64>) {{ return %a, %b : tensor<2xi64>, tensor<3xf64> }}",
        "é€😀".repeat(50_000)
    );
    let inputs = json!([{"data": [i64::MAX, i64::MIN + 1]}, {"data": ["nan", -0.0, 0.1]}]);
    let request = json!({"source": source, "run": {"inputs": inputs}, "inline_text": true});
    let trace = site.server.compile(request.clone());
    assert_eq!(trace.outputs()[1], r#"f64 [3] ["nan",-0.0,0.1]"#);
    let notes = json!([{"step": 1, "line": 2, "text": "NUL \0, '; DROP TABLE links; -- 😀"}]);
    let id = share(&site.server, &trace.id, notes.clone());
    assert_eq!(share(&site.server, &trace.id, notes.clone()), id);

    site.restart(&["--keep-traces", "0"]);
    let server = &site.server;
    assert_eq!(server.get(&format!("/api/v1/traces/{}", trace.id)).status(), 410);
    for (query, trace) in [("?inline_text=true", trace.clone()), ("", trace.clone().without_text())]
    {
        let link = text(server.get(&format!("{LINKS}/{id}{query}")));
        let link: Value = serde_json::from_str(&link).unwrap();
        // As text, in which the two zeros differ.
        let served = json!([link["request"], link["trace"]]).to_string();
        let shared = json!([request, trace]).to_string();
        assert!(served == shared);
        assert_eq!((&link["notes"], &link["title"]), (&notes, &json!("@f")));
    }
    for route in ["links", "traces"] {
        let step = |n: usize| server.get(&format!("/api/v1/{route}/{id}/steps/{n}"));
        for (n, wanted) in trace.steps.iter().enumerate() {
            let response = step(n);
            assert_eq!(response.headers()["content-type"], "text/plain; charset=utf-8");
            assert!(Some(&*text(response)) == wanted.text.as_deref(), "step {n}");
        }
        refused(step(trace.steps.len()), 404, "no such step");
        refused(step(usize::MAX), 404, "no such step");
    }
    // Shared again, it is the same link with the same notes, and another without.
    assert_eq!(share(server, &id.to_uppercase(), notes), id);
    let bare = open(server, &share(server, &id, json!([])));
    assert!(bare.id != id && bare.notes.is_empty() && bare.trace.steps == trace.steps);
}

fn large_tensors_are_kept_in_pieces_and_come_back_whole(site: Deployment) {
    let numbers = || (0..120_000i64).map(|n| n * 76_543_210_987_654);
    let run = json!({"inputs": [{"data": Value::from_iter(numbers())}], "whole_outputs": true});
    let trace = site.server.compile(json!({"kernel": "neg", "elem_type": "i64", "run": run}));
    let id = share(&site.server, &trace.id, json!([]));
    let export = site.links(&["export"]).stdout;
    assert!(export.len() > 4 << 20 && export.lines().all(|line| line.len() < (2 << 20) + 1000));

    // Sharing it again reads it into the server's own types.
    let again = share(&site.server, &id, json!([{"step": 0, "line": 1, "text": "again"}]));
    std::fs::write(site.path("saved"), export).unwrap();
    assert_eq!(site.links(&["delete", &id]).status, 0);
    assert_eq!(site.links(&["import", "saved"]).status, 0);
    for link in [id, again].map(|id| open(&site.server, &id)) {
        let negated = link.trace.run.as_ref().unwrap().outputs[0].elements();
        assert!(negated.iter().eq(numbers().map(|n| Element::Int(-n))));
        assert!(link.trace == trace && json!(link.request.run) == run);
    }
}

fn texts_are_kept_once_until_their_last_link_goes(mut site: Deployment) {
    const LENGTH: u64 = 400_000;
    let (plain, large) = (commented(&site.server, ""), noise(LENGTH as usize));
    let kept = share(&site.server, &plain.id, json!([]));
    let before = site.bytes();
    let ids = [(); 3].map(|()| share(&site.server, &commented(&site.server, &large).id, json!([])));
    assert!((LENGTH / 3..LENGTH * 2 / 3).contains(&(site.bytes() - before)));

    let (server, url) = (&site.server, format!("{}/s/{}?step=1", site.server.url, ids[1]));
    assert_eq!(site.links(&["delete", &ids[0], &url]).status, 0);
    for path in [format!("{LINKS}/{}", ids[0]), format!("{LINKS}/{}/steps/0", ids[1])] {
        refused(server.get(&path), 404, "no such link");
    }
    assert!(open(server, &ids[2]).trace.text_after("source").contains(&large));

    let again = site.links(&["delete", &ids[0], &ids[2]]);
    assert!(again.status == 1 && again.stderr.contains(&format!("no link {}", ids[0])));
    assert_eq!(open(server, &kept).trace, plain);
    assert!(site.bytes() < before + LENGTH / 50);
}

#[test]
fn knowing_the_request_does_not_give_the_id() {
    let server = Server::start();
    let [_, first, second] = [(); 3].map(|()| commented(&server, ""));
    assert!(first.cached && first.steps == second.steps);
    assert_ne!(share(&server, &first.id, json!([])), share(&server, &second.id, json!([])));
}

#[test]
fn a_link_that_cannot_be_made_gets_a_reason() {
    let server = Server::start();
    let id = commented(&server, "").id;
    let note =
        |step: usize, line: usize, text: &str| json!({"step": step, "line": line, "text": text});
    let noted = |notes: Vec<Value>| json!({"trace": id, "notes": notes});
    let endless = json!({"source": ENDLESS, "run": {}}).to_string();
    let stream = server.post("/api/v1/compile/stream", &endless);
    let mut lines = BufReader::new(stream.into_body().into_reader()).lines();
    let started = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
    let Progress::Started { id: unfinished } = started else { panic!("no start") };
    for (body, status, reason) in [
        (json!({"trace": {"steps": []}}), 400, "trace: invalid type"),
        (json!({"trace": id, "request": {}}), 400, "unknown field `request`"),
        (json!({"trace": "../links.sqlite"}), 404, "not a trace's id"),
        (json!({"trace": "0".repeat(32)}), 410, "expired"),
        (json!({"trace": unfinished}), 409, "not finished"),
        (noted(vec![note(0, 1, "a"), note(4, 1, "b")]), 400, "note 2: there is no step 4"),
        (noted(vec![note(0, 0, "a")]), 400, "no line 0"),
        (noted(vec![note(0, 8, "a")]), 400, "step 0 has 7"),
        (noted(vec![note(0, 1, " \n")]), 400, "no text"),
        (noted(vec![note(0, 1, &"é".repeat(10_001))]), 400, "10000 characters"),
        (noted(vec![note(0, 1, "a"); 201]), 400, "at most 200 notes"),
    ] {
        refused(server.post(LINKS, &body.to_string()), status, reason);
    }
    let most = share(&server, &id, json!(vec![note(0, 7, &"é".repeat(10_000)); 200]));
    refused(server.get(&format!("{LINKS}/{most}?inline_text=2")), 400, "true or false");
}

#[test]
fn a_full_trace_store_still_shares() {
    let server = Server::with(&["--trace-store-size", "0"]);
    let trace = commented(&server, "");
    assert_eq!(open(&server, &share(&server, &trace.id, json!([]))).trace.steps, trace.steps);
}

#[test]
fn a_link_opens_while_every_worker_is_busy() {
    let server = Server::with(&["--workers", "1", "--queue", "0", "--max-time", "600"]);
    let trace = commented(&server, "");
    let endless = json!({"source": ENDLESS, "run": {}}).to_string();
    let _endless = server.post("/api/v1/compile/stream", &endless);
    assert_eq!(server.post("/api/v1/compile", &endless).status(), 503);
    assert_eq!(open(&server, &share(&server, &trace.id, json!([]))).trace, trace);
}

#[test]
fn the_page_has_a_title_and_a_preview_that_stay_text() {
    let server = Server::start();
    let source = r#"func.func private @"</title><script>"()"#;
    let trace = server.compile(json!({"source": source, "pipeline": "cse"}));
    let notes = json!([{"step": 2, "line": 1, "text": "\" onload='x'>\n<img> &amp;"}]);
    let id = share(&server, &trace.ok().id, notes);
    let page = |query: &str| text(server.get(&format!("/s/{id}{query}")));
    let noted = page("?step=2&lines=1-3&view=diff&against='");
    assert!(noted.contains(": what cse changed, lines 1-3 · Lowerdeck</title>"), "{noted}");
    assert!(
        noted.contains("&quot; onload=&#x27;x&#x27;&gt; &lt;img&gt; &amp;amp;\" />"),
        "{noted}"
    );
    assert!(noted.contains(&format!("og:url\" content=\"{}/s/{id}?step=2&amp;", server.url)));
    assert!(!page("?step=99&lines=%3Cimg%3E").contains("<img"));

    let source = r#"func.func @"</title><script>"() { return }"#;
    let trace = server.compile(json!({"source": source, "pipeline": ""}));
    let page = text(server.get(&format!("/s/{}", share(&server, &trace.id, json!([])))));
    assert!(page.contains("&lt;script&gt;"), "{page}");
    for once in ["<title>", "</title>", "<script", "name=\"description\""] {
        assert_eq!(page.matches(once).count(), 1, "{page}");
    }

    for unknown in ["0".repeat(26), id[..20].into()] {
        let response = server.get(&format!("/s/{unknown}"));
        assert_eq!(response.status(), 404);
        assert_eq!(response.headers()["content-type"], "text/html; charset=utf-8");
        assert!(text(response).contains("<title>No such link"));
    }
}
