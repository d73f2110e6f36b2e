//! Requests with what their traces must hold. `tests/cases/README.md` has the format.

use crate::server::{Checks, Server, files, repository};
use lowerdeck_api::{Element, Tensor, Trace};
use serde_json::{Value, json};
use std::{
    fs,
    path::{Path, PathBuf},
};

pub fn without_addresses(stdout: &str) -> String {
    regex::Regex::new("base@ = 0x[0-9a-f]+")
        .unwrap()
        .replace_all(stdout, "base@ = 0x0")
        .into_owned()
}

fn is_close(got: &Tensor, wanted: &Tensor) -> bool {
    let tolerance = if matches!(&*wanted.dtype.to_string(), "f16" | "bf16") { 1e-2 } else { 1e-5 };
    is_within(got, wanted, |it| tolerance * it.abs())
}

/// `slack` says how far a float may lie from the one that is wanted.
pub fn is_within(got: &Tensor, wanted: &Tensor, slack: impl Fn(f64) -> f64) -> bool {
    let near = |x: f64, y: f64| {
        x == y || (x.is_nan() && y.is_nan()) || (y.is_finite() && (x - y).abs() <= slack(y))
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
        "avoids" => !expected.as_array().unwrap().iter().any(mentions),
        "fix" => *expected == trace.diagnostics.iter().any(|it| it.fix.is_some()),
        "outputs" => {
            let wanted: Vec<Tensor> = serde_json::from_value(expected.clone()).unwrap();
            let got = trace.run.as_ref().map_or(&[][..], |run| &run.outputs);
            got.len() == wanted.len() && got.iter().zip(&wanted).all(|(x, y)| is_close(x, y))
        }
        _ => panic!("unknown expectation {key}"),
    }
}

/// A folder's cases by name, each with its source in its request. `$CASE` narrows them to those
/// whose name holds it.
pub fn read_all(folder: &Path) -> Vec<(String, Value)> {
    let chosen = std::env::var("CASE").unwrap_or_default();
    let read = |path: PathBuf| {
        let mut case: Value = serde_json::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
        let source = fs::read_to_string(folder.join(case["source_file"].as_str().unwrap()));
        case["request"]["source"] = source.unwrap().into();
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), case)
    };
    files(folder, "json").into_iter().map(read).filter(|(name, _)| name.contains(&chosen)).collect()
}

/// A line for each expectation that a trace does not meet.
pub fn misses(name: &str, trace: &Trace, expect: &Value) -> Vec<String> {
    let missed = expect.as_object().unwrap().iter().filter(|(key, it)| !meets(trace, key, it));
    let describe = |(key, _)| {
        let outputs = trace.run.as_ref().map(|run| json!(run.outputs));
        let outputs = outputs.unwrap_or_default().to_string();
        format!("{name} misses `{key}`: {outputs:.900} {}", trace.messages())
    };
    missed.map(describe).collect()
}

pub fn hold_all(cases: impl IntoIterator<Item = (String, Value)>) {
    let server = Server::start();
    let hold = |(name, mut case): (String, Value)| {
        misses(&name, &server.compile(case["request"].take()), &case["expect"])
    };
    let misses: Vec<_> = cases.into_iter().flat_map(hold).collect();
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn each_gives_what_its_source_means() {
    hold_all(read_all(&repository().join("tests/cases")));
}

#[test]
fn each_gives_the_same_under_plain() {
    let mut cases = read_all(&repository().join("tests/cases"));
    cases.retain(|(_, case)| case["request"]["pipeline"].as_str().is_none_or(|it| it == "auto"));
    cases.iter_mut().for_each(|(_, case)| case["request"]["pipeline"] = "plain".into());
    hold_all(cases);
}
