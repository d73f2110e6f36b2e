//! Requests with what their traces must hold. `tests/cases/README.md` has the format.

use crate::server::{Checks, Server, files, repository};
use lowerdeck_api::{Element, Tensor, Trace};
use serde_json::{Value, json};
use std::{fs, path::Path};

pub fn without_addresses(stdout: &str) -> String {
    regex::Regex::new("base@ = 0x[0-9a-f]+")
        .unwrap()
        .replace_all(stdout, "base@ = 0x0")
        .into_owned()
}

fn is_close(got: &Tensor, wanted: &Tensor) -> bool {
    let tolerance = if matches!(&*wanted.dtype.to_string(), "f16" | "bf16") { 1e-2 } else { 1e-5 };
    let near = |x: f64, y: f64| {
        x == y
            || (x.is_nan() && y.is_nan())
            || (y.is_finite() && (x - y).abs() <= tolerance * y.abs())
    };
    let close = |(got, expected): (Element, Element)| match wanted.dtype.int_range() {
        Some(_) => got.as_int() == expected.as_int(),
        None => {
            let (got, expected) = (got.as_complex(), expected.as_complex());
            near(got.0, expected.0) && near(got.1, expected.1)
        }
    };
    (got.dtype, &got.shape) == (wanted.dtype, &wanted.shape)
        && got.elements().iter().zip(wanted.elements()).all(close)
}

fn meets(trace: &Trace, key: &str, expected: &Value) -> bool {
    let mentions = |word: &Value| {
        trace.messages().to_lowercase().contains(&word.as_str().unwrap().to_lowercase())
    };
    match key {
        "status" => json!(trace.status) == *expected,
        "reaches" => trace.steps.iter().any(|step| json!(step.kind) == *expected),
        "line" => trace.diagnostics.iter().any(|diagnostic| json!(diagnostic.line) == *expected),
        "stdout" => {
            trace.run.as_ref().is_some_and(|run| without_addresses(&run.stdout) == *expected)
        }
        "mentions" => expected.as_array().unwrap().iter().all(mentions),
        "outputs" => {
            let wanted: Vec<Tensor> = serde_json::from_value(expected.clone()).unwrap();
            let got = trace.run.as_ref().map_or(&[][..], |run| &run.outputs);
            got.len() == wanted.len() && got.iter().zip(&wanted).all(|(x, y)| is_close(x, y))
        }
        _ => panic!("unknown expectation {key}"),
    }
}

/// `$CASE` narrows them to those whose name holds it.
pub fn hold_all(folder: &Path) {
    let (server, mut misses) = (Server::start(), Vec::new());
    let chosen = std::env::var("CASE").unwrap_or_default();
    for path in files(folder, "json") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        if !name.contains(&chosen) {
            continue;
        }
        let mut case: Value = serde_json::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
        let source = fs::read_to_string(folder.join(case["source_file"].as_str().unwrap()));
        case["request"]["source"] = source.unwrap().into();
        let trace = server.compile(case["request"].take());
        for (key, expected) in case["expect"].as_object().unwrap() {
            if !meets(&trace, key, expected) {
                let outputs = trace.run.as_ref().map(|run| json!(run.outputs));
                let outputs = outputs.unwrap_or_default().to_string();
                misses.push(format!("{name} misses `{key}`: {outputs:.300} {}", trace.messages()));
            }
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn each_gives_what_its_source_means() {
    hold_all(&repository().join("tests/cases"));
}
