//! A program can tell what went wrong by a diagnostic's `kind` and `facts`.

use crate::server::{Checks, Server, typed};
use serde_json::{Value, json};

const LOAD: &str = "func.func @f(%m: memref<?xi32>, %i: index) -> i32 {
  %x = memref.load %m[%i] : memref<?xi32>
  return %x : i32
}";

fn running(source: &str, inputs: &[&str]) -> Value {
    json!({"source": source, "run": {"inputs": typed(inputs)}})
}

fn calling(declaration: &str, body: &str) -> Value {
    running(&format!("{declaration}\nfunc.func @main() {{\n{body}\nreturn\n}}"), &[])
}

#[track_caller]
fn check(server: &Server, cases: &[(Value, &str, Value)]) {
    for (request, kind, facts) in cases {
        let trace = server.compile(request.clone());
        let error = trace.diagnostics.iter().find(|it| it.is_error());
        let error = json!(error.unwrap_or_else(|| panic!("no error for {request}")));
        let told = (&error["kind"], error.get("facts").cloned().unwrap_or(json!({})));
        assert_eq!(told, (&json!(kind), facts.clone()), "{request}: {}", trace.messages());
    }
}

#[test]
fn what_is_wrong_with_a_source() {
    let source = |text: &str| json!({"source": text});
    let cases = [
        (source("func.func @f( {"), "syntax", json!({})),
        (source("func.func @f() -> i32 { return }"), "invalid-ir", json!({})),
        (source("\"toy.op\"() : () -> ()"), "unknown-dialect", json!({"dialect": "toy"})),
        (source("toy.print"), "unknown-dialect", json!({"dialect": "toy"})),
        (source("arith.mul"), "unknown-op", json!({"op": "arith.mul"})),
        (source("\"tf.Tan2\"() : () -> ()"), "unknown-op", json!({"op": "tf.Tan2"})),
        (source("node { name: \"x\" }"), "wrong-language", json!({})),
        (json!({"kernel": "sqrt", "elem_type": "i32"}), "no-kernel", json!({"op": "tf.Sqrt"})),
        (json!({"source": "", "part": 2}), "bad-setting", json!({"setting": "part"})),
        (json!({"source": "", "cpu": "z80"}), "bad-setting", json!({"setting": "cpu"})),
        (json!({"source": "", "gpu_arch": "1"}), "bad-setting", json!({"setting": "gpu_arch"})),
    ];
    check(&Server::start(), &cases);
}

#[test]
fn what_is_wrong_with_a_pipeline() {
    let with = |pipeline: &str| json!({"source": LOAD, "pipeline": pipeline, "run": {}});
    let cases = [
        (with("cse("), "bad-pipeline", json!({})),
        (with("cse{speed=3}"), "bad-pipeline", json!({"pass": "cse"})),
        (with("kernel-tile{speed=3}"), "bad-pipeline", json!({"pass": "kernel-tile"})),
        (with("no-such-pass"), "unknown-pass", json!({"pass": "no-such-pass"})),
        (with("kernel-tile{tile-size=0}"), "pass-failed", json!({"pass": "kernel-tile"})),
        (with("convert-func-to-llvm"), "not-lowered", json!({"op": "memref.load"})),
        (with("cse,cse,cse"), "over-limit", json!({"limit": "passes"})),
    ];
    check(&Server::with(&["--max-passes=2"]), &cases);
}

#[test]
fn what_is_wrong_with_a_run() {
    let unchecked = |mut request: Value| {
        request["run"]["checks"] = false.into();
        request
    };
    let null = "%p = llvm.mlir.zero : !llvm.ptr\nllvm.store volatile %p, %p : !llvm.ptr, !llvm.ptr";
    let refuted = "%no = arith.constant false\ncf.assert %no, \"no\"";
    let cases = [
        (running(LOAD, &["[1]"]), "bad-input", json!({"symbol": "f"})),
        (running(LOAD, &["[1]", "0.5"]), "bad-input", json!({"input": 1})),
        (json!({"source": LOAD, "run": {"entry": "g"}}), "bad-entry", json!({"symbol": "g"})),
        (running(LOAD, &["[1]", "1"]), "check-failed", json!({"op": "memref.load"})),
        (calling("", refuted), "assertion-failed", json!({})),
        (calling("func.func private @abort()", "call @abort() : () -> ()"), "aborted", json!({})),
        (
            calling("func.func private @gone()", "call @gone() : () -> ()"),
            "missing-symbol",
            json!({"symbol": "gone"}),
        ),
        (unchecked(calling("", null)), "crash", json!({"signal": libc::SIGSEGV})),
        (
            running(LOAD, &["zeros:100000000", "0"]),
            "over-limit",
            json!({"limit": "tensor", "input": 0}),
        ),
    ];
    check(&Server::with(&["--max-tensor=1"]), &cases);
}
