//! A user's own rewrites, and the explanations of the steps.

mod explanations;
mod pdll;
mod replaying;
mod transform;

use crate::server::{Checks, Server, typed};
use lowerdeck_api::{Severity, Trace};
use serde_json::{Value, json};

const TWICE: &str = "func.func @f(%x: i32) -> i32 {
  %two = arith.constant 2 : i32
  %y = arith.muli %x, %two : i32
  return %y : i32
}";

/// It changes the result, so a run shows whether it was applied.
const ADD_INSTEAD: &str = r#"#include "mlir/Dialect/Arith/IR/ArithOps.td"
Pattern AddInstead {
  let product = op<arith.muli>(x: Value, y: Value);
  replace product with op<arith.addi>(x, y);
}"#;

fn request(source: &str, language: &str, text: &str) -> Value {
    json!({"source": source, "rewrites": {"language": language, "text": text}})
}

fn with(mut request: Value, field: &str, value: impl Into<Value>) -> Value {
    request[field] = value.into();
    request
}

fn running(request: Value, inputs: &[&str]) -> Value {
    with(request, "run", json!({"inputs": typed(inputs)}))
}

/// A diagnostic with these words stands at this place of the rewrites.
#[track_caller]
fn check_told(trace: &Trace, severity: Severity, words: &str, place: (usize, usize)) {
    let found = trace.diagnostics.iter().find(|it| it.message.contains(words));
    let found = found.unwrap_or_else(|| panic!("no `{words}` in: {}", trace.messages()));
    let told = (found.severity, found.in_rewrites, found.line.zip(found.column));
    assert_eq!(told, (severity, true, Some(place)), "{}", found.message);
}

/// Each text fails with those words at that place, as saved on Windows, and leaves the parsed step.
#[track_caller]
fn check_errors(source: &str, language: &str, cases: &[(&str, &str, (usize, usize))]) {
    let server = Server::start();
    for (text, words, place) in cases {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let trace = server.compile(request(source, language, &text));
        check_told(trace.fails_with(&[words]), Severity::Error, words, *place);
        // A script's ops before the one that failed are steps.
        let steps = trace.steps.iter().filter(|it| !it.is_inside_a_script());
        assert_eq!(steps.map(|it| &*it.name).collect::<Vec<_>>(), ["source", "parse"]);
        assert!(trace.diagnostics.iter().all(|it| it.fix.is_none()), "{}", trace.messages());
    }
}
