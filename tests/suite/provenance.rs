//! From an op in any step to its ancestors and its descendants.

use crate::server::{Checks, Server, text};
use lowerdeck_api::{Provenance, Trace};
use serde_json::{Value, json};

const SOURCE: &str = "// A comment, so that the source's lines are not the printed ones.

func.func private @halve(%x: f32) -> f32 {
  %two = arith.constant 3.0 : f32
  %y = arith.divf %x, %two : f32
  return %y : f32
}

func.func @f(%x: f32, %n: i32) -> (f32, i32) {
  %root = math.sqrt %x : f32
  %half = call @halve(%root) : (f32) -> f32
  %square = arith.muli %n,
      %n : i32
  return %half, %square : f32, i32
}";

const PIPELINE: &str = "inline,cse,convert-math-to-llvm,convert-arith-to-llvm,convert-func-to-llvm";

fn ask(server: &Server, trace: &Trace, step: usize, line: usize) -> Provenance {
    let path = format!("/api/v1/traces/{}/steps/{step}/provenance?line={line}", trace.id);
    let body = text(server.get(&path));
    serde_json::from_str(&body).unwrap_or_else(|_| panic!("{body}"))
}

fn compile(server: &Server, more: Value) -> Trace {
    let mut request = json!({"source": SOURCE, "pipeline": PIPELINE, "cpu": "x86-64"});
    request.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    server.compile(request).ok().clone()
}

fn ops(provenance: &Provenance) -> Vec<String> {
    let mut names: Vec<_> = provenance.steps.iter().map(|step| step.ops.join(" ")).collect();
    names.dedup();
    names
}

fn line_of(trace: &Trace, step: usize, wanted: &str) -> usize {
    let mut lines = trace.steps[step].text.as_deref().unwrap().lines();
    lines.position(|line| line.contains(wanted)).unwrap() + 1
}

#[test]
fn an_op_is_followed_to_its_instruction_however_the_steps_are_printed() {
    let server = Server::start();
    for print in [json!({}), json!({"generic": true}), json!({"locations": true})] {
        let trace = compile(&server, json!({"print": print}));
        // The second line of an op stands for it too.
        for line in [12, 13] {
            let found = ask(&server, &trace, 0, line);
            assert_eq!(ops(&found), ["arith.muli", "llvm.mul", "mul", "imull"], "{print}");
        }
    }
}

#[test]
fn an_instruction_is_followed_back_through_inlining() {
    let server = Server::start();
    let trace = compile(&server, json!({}));
    let last = trace.steps.len() - 1;
    let source_lines = |mnemonic| {
        ask(&server, &trace, last, line_of(&trace, last, mnemonic)).steps[0].lines.clone()
    };
    assert_eq!(source_lines("divss"), [5, 11]);
    assert_eq!(source_lines("sqrtss"), [10]);
    assert_eq!(source_lines("f:"), [9]);
}

#[test]
fn a_fused_loop_knows_each_of_its_templates_ops() {
    let server = Server::start();
    let trace = server.compile(json!({"kernel": "tanh", "elem_type": "f32"}));
    let found = ask(&server, trace.ok(), 0, line_of(&trace, 0, "tf.Tanh"));
    assert!(found.steps.iter().all(|step| !step.lines.is_empty()));
    let at = trace.names().iter().position(|&name| name == "tf-to-linalg").unwrap();
    assert!(found.steps[at].ops.contains(&"math.tanh".into()), "{:?}", found.steps[at]);
    assert!(found.steps.last().unwrap().ops.iter().any(|name| name.ends_with("ps")));
}

#[test]
fn asking_changes_nothing_and_bad_questions_are_refused() {
    let server = Server::start();
    let trace = compile(&server, json!({}));
    ask(&server, &trace, 1, 3);
    let path = |rest: &str| format!("/api/v1/traces/{}/steps/{rest}", trace.id);
    assert_eq!(text(server.get(&path("3"))), trace.steps[3].text.as_deref().unwrap());
    assert_eq!(server.get(&path("99/provenance?line=1")).status(), 404);
    assert_eq!(server.get(&path("1/provenance?line=x")).status(), 400);
}
