//! Other people's MLIR, which is not part of this project: `../shared`, or `$LOWERDECK_SHARED`.
//!
//! Each test is ignored unless it is asked for, as scripts/test does where that folder is.

use crate::{
    cases::{self, without_addresses},
    frameworks::{Export, exports_in, hold},
    server::{Checks, Server, files, llvm_tool, repository},
};
use lowerdeck_api::{Status, StepKind, Trace};
use serde_json::{Value, json};
use std::{fs, path::PathBuf};

fn shared(part: &str) -> PathBuf {
    let root =
        std::env::var_os("LOWERDECK_SHARED").map_or(repository().join("../shared"), PathBuf::from);
    let folder = root.join(part);
    assert!(folder.is_dir(), "there is no {}", folder.display());
    folder
}

struct Program {
    path: PathBuf,
    source: String,
    /// `null` for a program with no entry.
    run: Value,
    pipeline: String,
}

fn programs() -> Vec<Program> {
    let corpus = shared("corpus");
    let manifest = fs::read_to_string(corpus.join("manifest.tsv")).unwrap();
    let rows = manifest.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>());
    let program = |row: Vec<&str>| Program {
        path: corpus.join(row[0]),
        source: fs::read_to_string(corpus.join(row[0])).unwrap(),
        run: if row[5].is_empty() { Value::Null } else { json!({"entry": row[5]}) },
        pipeline: row[6].to_owned(),
    };
    rows.filter(|row| !row[0].starts_with("old/")).map(program).collect()
}

fn miss(program: &Program, trace: &Trace) -> Option<String> {
    let expected = fs::read_to_string(program.path.with_extension("stdout")).ok();
    let cause = match expected {
        _ if trace.status == Status::Error => trace.messages(),
        Some(expected) if without_addresses(trace.stdout()) != expected => {
            format!("printed {}", trace.stdout())
        }
        _ if trace.run.as_ref().is_some_and(|run| !run.checked) => trace.messages(),
        _ if !trace.steps.iter().any(|step| step.kind == StepKind::LlvmIr) => "no LLVM IR".into(),
        _ => return None,
    };
    Some(format!("{}: {cause}", program.path.display()))
}

#[test]
#[ignore = "needs ../shared"]
fn given_pipelines_match_mlir_opt_and_mlir_runner() {
    let server = Server::start();
    for program @ Program { path, source, run, pipeline } in &programs() {
        let trace = server.compile(json!({"source": source, "pipeline": pipeline, "run": run}));
        assert_eq!(miss(program, &trace), None);
        let peer = llvm_tool("mlir-opt")
            .arg(path)
            .arg(format!("--pass-pipeline={pipeline}"))
            .output()
            .unwrap();
        assert!(trace.last_mlir().as_bytes() == peer.stdout, "{} differs", path.display());
    }
}

#[test]
#[ignore = "needs ../shared"]
fn auto_lowers_and_runs_them() {
    let server = Server::start();
    let try_auto = |program: &Program| {
        miss(program, &server.compile(json!({"source": program.source, "run": program.run})))
    };
    let misses: Vec<_> = programs().iter().filter_map(try_auto).collect();
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
#[ignore = "needs ../shared"]
fn reported_troubles() {
    cases::hold_all(cases::read_all(&shared("reports")));
}

#[test]
#[ignore = "needs ../shared"]
fn old_files_verify() {
    let server = Server::start();
    for path in files(&shared("corpus/old"), "mlir") {
        let source = fs::read_to_string(&path).unwrap();
        let request = json!({"source": source, "pipeline": "builtin.module()", "until": "mlir"});
        assert_eq!(server.compile(request).ok().names()[1], "upgrade-syntax", "{path:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn frameworks_exports() {
    let folders = ["jax", "torch", "keras"].map(|it| shared("frameworks").join(it));
    hold(folders.iter().flat_map(|it| exports_in(it)).collect(), "cpu");
}

#[test]
#[ignore = "needs ../shared"]
fn tensorflows_templates() {
    let folder = shared("frameworks/templates");
    let read = |line| {
        let case: Value = serde_json::from_str(line).unwrap();
        let name = format!("{}.mlir.tmpl", case["template"].as_str().unwrap());
        let source = fs::read_to_string(folder.join(&name)).unwrap();
        Export::new(name, json!({"source": source, "elem_type": case["elem_type"]}), case)
    };
    let cases = fs::read_to_string(folder.join("cases.jsonl")).unwrap();
    hold(cases.lines().map(read).collect(), "cpu");
}

/// Each file checks itself. `EVERY=1` takes them all.
#[test]
#[ignore = "needs ../shared"]
fn stablehlos_test_data() {
    let (server, every) =
        (Server::start(), std::env::var("EVERY").map_or(8, |it| it.parse().unwrap()));
    let miss = |path: &PathBuf| {
        let source = fs::read_to_string(path).unwrap();
        let trace = server.compile(json!({"source": source, "run": {}, "inline_text": false}));
        (trace.status == Status::Error).then(|| format!("{path:?}: {}", trace.messages()))
    };
    let files = files(&shared("frameworks/stablehlo"), "mlir");
    let misses: Vec<_> = files.iter().step_by(every).filter_map(miss).collect();
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}
