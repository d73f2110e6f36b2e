//! The ways round upstream's faults. `cases.rs` holds their cases to the right answers.

mod buffers;
mod divisions;
mod lanes;
mod reductions;

use crate::{
    cases,
    server::{Checks, Server, files, repository},
};
use itertools::Itertools;
use lowerdeck_api::{Status, Trace};
use serde_json::{Value, json};
use std::{collections::BTreeSet, fs};

fn cases_of_faults() -> Vec<(String, Value)> {
    let mut cases = cases::read_all(&repository().join("tests/cases"));
    cases.retain(|(_, case)| case.get("upstream").is_some());
    cases
}

fn shows(trace: &Trace, sign: &str) -> bool {
    let mut texts = trace.steps[1..].iter().filter_map(|step| step.text.as_deref());
    trace.messages().contains(sign)
        || (trace.status == Status::Ok && texts.any(|it| it.contains(sign)))
}

/// When this fails with a new MLIR, delete the way round that it names.
#[test]
fn upstream_still_has_each() {
    let (server, mut mended) = (Server::start(), Vec::new());
    for (name, mut case) in cases_of_faults() {
        let upstream = case["upstream"].take();
        // The checks would stop some faults before their answer is seen.
        case["request"]["run"]["checks"] = (upstream["checks"] == true).into();
        let ours = server.compile(case["request"].clone());
        case["request"]["pipeline"] = upstream["pipeline"].clone();
        let trace = server.compile(case["request"].take());
        let is_faulty = match upstream["sign"].as_str() {
            Some(sign) => shows(&trace, sign) && !shows(&ours, sign),
            None => {
                trace.status == Status::Ok
                    && !cases::misses(&name, &trace, &case["expect"]).is_empty()
            }
        };
        if !is_faulty {
            mended.push(format!(
                "{name} does not show {}: {}",
                upstream["fault"],
                trace.messages()
            ));
        }
    }
    assert!(mended.is_empty(), "{}", mended.join("\n"));
}

/// When this fails with a new MLIR, delete `drop-layout-maps`.
#[test]
fn upstream_still_counts_tiles_for_a_size() {
    let source = fs::read_to_string(repository().join("tests/cases/size_of_tiled_argument.mlir"));
    let run = json!({"inputs": [{"fill": "iota", "shape": [2, 6]}], "checks": false});
    let request =
        json!({"source": source.unwrap(), "pipeline": "normalize-memrefs,plain", "run": run});
    assert_ne!(Server::start().compile(request).outputs(), ["i32 [] [11]"]);
}

/// When this fails with a new MLIR, delete `llvm/strides.rs`.
#[test]
fn upstream_still_promises_that_no_stride_is_negative() {
    let source = "func.func @f(%m: memref<4xi8, strided<[-1], offset: 3>>, %i: index) -> i8 {
      %x = memref.load %m[%i] : memref<4xi8, strided<[-1], offset: 3>>
      return %x : i8
    }";
    let trace = Server::start().compile(json!({"source": source}));
    assert!(trace.text_after("translate-to-llvm-ir").contains("getelementptr inbounds nuw"));
}

#[test]
fn each_has_a_case_and_a_row_in_the_manual() {
    let read = |path| fs::read_to_string(repository().join(path)).unwrap();
    let files = files(&repository().join("server/passes/src/faults"), "rs");
    let names = files.iter().map(|file| file.file_stem().unwrap().to_str().unwrap());
    let table = read("server/passes/src/faults/mod.rs");
    let faults: BTreeSet<_> = names.filter(|it| table.contains(&format!("&{it}::FAULT"))).collect();
    let cases = cases_of_faults();
    let shown = cases.iter().map(|(_, case)| case["upstream"]["fault"].as_str().unwrap());
    assert_eq!(faults, shown.collect());
    let manual = read("docs/internals/planner.md");
    let missing = faults.iter().filter(|it| !manual.contains(&it.replace('_', "-"))).collect_vec();
    assert!(missing.is_empty(), "docs/internals/planner.md lacks {missing:?}");
}

#[test]
fn a_way_round_is_taken_only_before_its_culprit() {
    let source = fs::read_to_string(repository().join("tests/cases/forwarded_twice.mlir")).unwrap();
    let trace = Server::start().compile(json!({"source": source}));
    assert!(!trace.ok().pipeline.contains("canonicalize"), "{}", trace.pipeline);
}

/// What a program prints, under `auto` and under `plain` alike.
#[track_caller]
fn printed(server: &Server, source: &str) -> Vec<String> {
    let [auto, plain] = ["auto", "plain"].map(|pipeline| {
        let request =
            json!({"source": source, "pipeline": pipeline, "run": {"checks": false}, "inline_text": false});
        let trace = server.compile(request);
        assert_eq!(trace.status, Status::Ok, "{}\n{source}", trace.messages());
        trace.stdout().lines().map(String::from).collect_vec()
    });
    assert_eq!(auto, plain, "{source}");
    auto
}

/// A constant's elements, nested as `shape` says.
fn dense(elements: &[String], shape: &[usize]) -> String {
    let Some((rows, inner)) = shape.split_first() else { return elements[0].clone() };
    format!("[{}]", elements.chunks(elements.len() / rows).map(|row| dense(row, inner)).join(", "))
}

fn vector(shape: &[usize], element: &str) -> String {
    format!("vector<{}x{element}>", shape.iter().join("x"))
}

/// As `vector.print` writes a row.
fn row(elements: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    format!("( {} )", elements.into_iter().join(", "))
}
