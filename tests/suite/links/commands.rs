//! `lowerdeck share` and `lowerdeck run URL`

use super::{open, share};
use crate::{
    cli::{SQUARE, folder_with, lowerdeck, run},
    server::{Checks, LOWERDECK, Server, binary},
};
use serde_json::json;
use std::process::{Command, Stdio};

fn id_in(url: &str) -> &str {
    url.trim().rsplit('/').next().unwrap()
}

#[test]
fn a_shared_file_replays() {
    let (server, folder) = (Server::start(), folder_with(SQUARE));
    let notes = ["--note", "parse:3:why: seven?", "--note", "last:1:the end"];
    let shared =
        lowerdeck(folder.path(), &[&["share", "-", "--server", &server.url], &notes[..]].concat());
    let url = shared.stdout.trim();
    assert!(url.starts_with(&format!("{}/s/", server.url)), "{}", shared.stderr);
    let link = open(&server, id_in(url));
    assert_eq!((link.request.source.as_deref(), link.trace.stdout()), (Some(SQUARE), "7\n"));
    let last = link.trace.steps.len() - 1;
    let notes = json!([
        {"step": 1, "line": 3, "text": "why: seven?"}, {"step": last, "line": 1, "text": "the end"}
    ]);
    assert_eq!(json!(link.notes), notes);

    let same = lowerdeck(folder.path(), &["run", &format!("{url}?step=2&lines=1-2#x")]);
    assert_eq!(same.status, 0, "{}", same.stderr);
    for words in ["output 1 (i32): 49", "parse, line 3: why: seven?", "The same as the link"] {
        assert!(same.stdout.contains(words), "{}", same.stdout);
    }
    let json = lowerdeck(folder.path(), &["run", url, "--json"]);
    assert_eq!(serde_json::from_str::<lowerdeck_api::Trace>(&json.stdout).unwrap().stdout(), "7\n");

    let missing = lowerdeck(folder.path(), &["run", &url.replace(id_in(url), &"0".repeat(26))]);
    assert!(missing.status == 1 && missing.stderr.contains("no such link"), "{}", missing.stderr);
}

#[test]
fn a_replay_says_what_differs() {
    let (server, folder) = (Server::start(), folder_with(""));
    let replay = |request, flags: &[&str]| {
        let id = share(&server, &server.compile(request).id, json!([]));
        let url = format!("{}/s/{id}", server.url);
        lowerdeck(folder.path(), &[&["run", &url], flags].concat()).stdout
    };
    let request = json!({"source": SQUARE, "pipeline": "sccp,convert-arith-to-llvm"});
    let steps = replay(request, &["-p", "strip-debuginfo,convert-arith-to-llvm"]);
    for words in
        ["strip-debuginfo is new", "sccp (step 2) is gone", "llvm (step 3) differs from line 3"]
    {
        assert!(steps.contains(words), "{steps}");
    }
    let request = json!({"kernel": "abs", "run": {"inputs": [{"data": ["nan", -1]}]}});
    assert!(replay(request.clone(), &[]).contains("The same as the link"));
    let outputs = replay(request, &["-i", "[nan, -2]"]);
    let words = "Input 1 at [1] is -1.0 in the link and -2.0 in this run.";
    assert!(outputs.contains(words) && !outputs.to_lowercase().contains("differ"), "{outputs}");
}

#[test]
fn a_failure_is_shared_too() {
    let (server, folder) = (Server::start(), folder_with(SQUARE.replace("%0, %0", "%0, %9")));
    let ran =
        lowerdeck(folder.path(), &["share", "x.mlir", "--server", &format!("{}/", server.url)]);
    assert!(ran.status == 0 && ran.stderr.starts_with("x.mlir:3:23: error"), "{}", ran.stderr);
    open(&server, id_in(&ran.stdout)).trace.fails_with(&["undeclared"]);
}

#[test]
fn a_token_from_the_environment_goes_only_to_its_own_server() {
    let server = Server::with(&["--token", "canary"]);
    let with = |arguments: &[&str], variables: &[(&str, &str)]| {
        run(binary().args(arguments).envs(variables.iter().copied()))
    };
    let (token, ours) = (("LOWERDECK_TOKEN", "canary"), ("LOWERDECK_SERVER", &*server.url));
    let share = ["share", "--kernel", "abs", "--until", "source"];
    assert!(with(&share, &[ours]).stderr.contains("give --token"));
    let url = with(&share, &[ours, token]).stdout;
    assert_eq!(with(&["run", url.trim()], &[ours, token]).status, 0);
    assert_eq!(with(&["run", url.trim(), "--token", "canary"], &[]).status, 0);
    let elsewhere = format!("{}/elsewhere", server.url);
    let withheld = with(&["run", url.trim()], &[("LOWERDECK_SERVER", &elsewhere), token]);
    assert!(withheld.stderr.contains("needs its access token"), "{}", withheld.stderr);
}

#[test]
fn a_links_text_cannot_steer_a_terminal() {
    let (server, steering) = (Server::start(), "\u{1b}]0;x\u{7}\u{9b}2J\u{202e}\r");
    let source = format!("// {steering}\n{steering}");
    let trace = server.compile(json!({"source": source}));
    let id = share(&server, &trace.id, json!([{"step": 0, "line": 1, "text": steering}]));
    let url = format!("{}/s/{id}", server.url);
    for flags in ["--print-after source", "--json --inline-text"] {
        let mut terminal = Command::new("script");
        terminal.args(["-qc", &format!("\"$BINARY\" run {url} {flags}"), "/dev/null"]);
        let shown = run(terminal.env("BINARY", LOWERDECK).stdin(Stdio::null())).stdout;
        assert!(shown.contains("\\u{9b}2J") && shown.contains("note on step 0"), "{shown}");
        assert!(!shown.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']), "{shown}");
    }
    // A pipe gets the text as it is.
    assert_eq!(run(binary().args(["run", &url, "--print-after", "source"])).stdout, source);
}
