//! Given pipelines, in every spelling.

use crate::server::{Checks, Server, llvm_tool};
use lowerdeck_api::StepKind;
use serde_json::json;
use std::{io::Write, process::Stdio};

const SOURCE: &str = "\
func.func @first(%x: memref<8xf32>) {
  %one = arith.constant 1.0 : f32
  %same = arith.constant 1.0 : f32
  affine.for %i = 0 to 8 {
    %sum = arith.addf %one, %same : f32
    affine.store %sum, %x[%i] : memref<8xf32>
  }
  return
}
func.func @main() {
  %n = arith.constant 42 : i32
  vector.print %n : i32
  return
}
";

fn mlir_opt(flags: &[&str]) -> String {
    let mut tool = llvm_tool("mlir-opt")
        .args(flags)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    tool.stdin.take().unwrap().write_all(SOURCE.as_bytes()).unwrap();
    let output = tool.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_spelling_means_the_same() {
    let server = Server::start();
    let canonical = "builtin.module(cse,func.func(affine-loop-unroll{unroll-factor=2}))";
    let wanted = mlir_opt(&[&format!("--pass-pipeline={canonical}")]);
    for pipeline in [
        canonical,
        " builtin.module(\r\n\tcse,\r\n\tfunc.func( affine-loop-unroll{ unroll-factor=2 } )\r\n)",
        "cse, func.func(affine-loop-unroll{unroll-factor=2})",
        "--cse --pass-pipeline='func.func(affine-loop-unroll{unroll-factor=2})'",
        "\u{feff}$ build/bin/mlir-opt x.mlir -o out.mlir \
         -p \"builtin.module(cse, func.func(affine-loop-unroll{unroll-factor=2}))\"",
        "mlir-opt-22 x.mlir \\\r\n  -cse \\ \n  \
         --pass-pipeline=builtin.module(func.func(affine-loop-unroll{unroll-factor=2}))",
        "// RUN: mlir-opt %s -cse \\\n// RUN: | mlir-opt \
         -pass-pipeline='builtin.module(func.func(affine-loop-unroll{unroll-factor=2}))' \
         2>&1 \\\n// RUN: | FileCheck %s --check-prefix=A",
    ] {
        let trace = server.compile(json!({"source": SOURCE, "pipeline": pipeline}));
        assert_eq!(trace.ok().pipeline, canonical, "{pipeline}");
        assert_eq!(trace.names(), ["source", "parse", "cse", "affine-loop-unroll"]);
        assert_eq!(trace.last_mlir(), wanted);
    }
}

#[test]
fn flags_do_what_they_do_in_mlir_opt() {
    let server = Server::start();
    for flags in [
        &[][..],
        &["--affine-loop-tile=tile-size=4 separate", "--canonicalize"],
        &["--test-lower-to-llvm"],
        &["--test-lower-to-llvm=reassociate-fp-reductions"],
        &["--sparsifier=enable-runtime-library=false"],
        &["--cse", "--mlir-print-op-generic"],
    ] {
        let pipeline = itertools::join(flags.iter().map(|flag| format!("'{flag}'")), " ");
        let trace =
            server.compile(json!({"source": SOURCE, "pipeline": format!("mlir-opt {pipeline}")}));
        assert_eq!(trace.ok().last_mlir(), mlir_opt(flags), "{flags:?}");
    }
}

#[test]
fn steps_tell_their_size_time_and_change() {
    let trace = Server::start().compile(json!({"source": SOURCE, "pipeline": "--cse --cse"}));
    let facts: Vec<_> = trace.steps.iter().map(|step| (step.changed, step.ops)).collect();
    assert_eq!(facts, [(true, 0), (true, 13), (true, 12), (false, 12)]);
    assert!(trace.steps[1..].iter().all(|step| step.micros > 0 && !step.summary.is_empty()));
    assert!(
        trace.steps.iter().all(|step| step.lines == step.text.as_ref().unwrap().lines().count())
    );
}

#[test]
fn the_reported_pipeline_gives_the_same_steps() {
    let server = Server::start();
    for mut request in [
        json!({"source": SOURCE}),
        json!({"source": SOURCE, "pipeline": "--affine-loop-tile=tile-size=4 --sparsifier"}),
        json!({"kernel": "div", "elem_type": "i32", "tile_size": [64]}),
    ] {
        let first = server.compile(request.clone());
        request["pipeline"] = first.ok().pipeline.clone().into();
        let second = server.compile(request);
        assert!(!second.cached && second.pipeline == first.pipeline);
        assert!(
            first
                .steps
                .iter()
                .map(|step| &step.text)
                .eq(second.steps.iter().map(|step| &step.text))
        );
    }
}

#[test]
fn any_step_continues_to_the_same_end() {
    let server = Server::start();
    for request in [
        json!({"kernel": "pow"}),
        json!({"source": SOURCE, "pipeline": "--cse --test-lower-to-llvm"}),
    ] {
        let trace = server.compile(request);
        for (index, step) in
            trace.steps.iter().enumerate().filter(|(_, step)| step.kind == StepKind::Mlir)
        {
            let pipeline = trace.pipeline_after(index);
            let rest = json!({"source": step.text, "pipeline": pipeline, "until": "mlir"});
            assert!(
                server.compile(rest).ok().last_mlir() == trace.last_mlir(),
                "after {}",
                step.name
            );
        }
    }
}

#[test]
fn until_stops_after_its_kind() {
    let server = Server::start();
    for (until, last) in [
        ("source", "source"),
        ("mlir", "reconcile-unrealized-casts"),
        ("llvm-ir", "optimize-llvm-ir"),
        ("asm", "emit-assembly"),
    ] {
        let trace = server.compile(json!({"source": SOURCE, "until": until}));
        assert_eq!(trace.ok().names().last(), Some(&last));
    }
}

#[test]
fn other_flags_set_fields_or_are_ignored_with_a_warning() {
    let pipeline = "mlir-opt --test-lower-to-llvm --mlir-timing --verify-diagnostics \
                    | mlir-runner -O0 -e main -entry-point-result=void -shared-libs a.so \
                    | FileCheck x";
    let source = SOURCE.replace("@main", "@start");
    let trace = Server::start().compile(
        json!({"source": source, "pipeline": pipeline.replace("main", "start"), "run": {}}),
    );
    assert_eq!(trace.ok().stdout(), "42\n");
    assert!(trace.steps.iter().any(|step| step.summary.ends_with("-O0")));
    for ignored in ["--mlir-timing", "--verify-diagnostics", "--shared-libs", "FileCheck"] {
        assert!(trace.messages().contains(&format!("`{ignored}` is ignored")), "{ignored}");
    }
}

#[test]
fn mistakes_are_named() {
    let server = Server::start();
    for (pipeline, words) in [
        ("--canonicalise", &["no pass `canonicalise`", "Did you mean `canonicalize`"][..]),
        ("--convert-memref-to-llvm", &["`finalize-memref-to-llvm` has taken its place"]),
        ("builtin.module(affine-loop-tile)", &["`builtin.module(func.func(affine-loop-tile))`"]),
        ("--tosa-to-linalg", &["runs on `func.func`, not on `builtin.module`"]),
        (
            "builtin.module(func.func(convert-func-to-llvm))",
            &["`builtin.module(convert-func-to-llvm)`"],
        ),
        ("builtin.module(func(cse))", &["`func`, which is no op", "`func.func`"]),
        ("builtin.module(cse", &["does not close `builtin.module(`"]),
        ("--cse=fast", &["`cse` does not take the options `fast`"]),
        ("--canonicalize=max-iterations=many", &["many"]),
        ("kernel-tile{size=2}", &["no option `size`", "`tile-size`"]),
        (&"--cse ".repeat(1001), &["limit of 1000 passes"]),
    ] {
        server.compile(json!({"source": SOURCE, "pipeline": pipeline})).fails_with(words);
    }
}

#[test]
fn the_fix_for_a_misplaced_pass_works() {
    let server = Server::start();
    let trace = server
        .compile(json!({"source": SOURCE, "pipeline": "builtin.module(cse,affine-loop-tile)"}));
    let fix = trace.diagnostics[0].fix.as_ref().unwrap();
    let fixed = server.compile(json!({"source": SOURCE, "pipeline": fix.pipeline}));
    assert_eq!(fixed.ok().passes, ["cse", "func.func(affine-loop-tile)"]);
}

#[test]
fn stopping_short_is_an_error_only_for_a_run() {
    let (server, mut request) =
        (Server::start(), json!({"source": SOURCE, "pipeline": "--convert-arith-to-llvm"}));
    server.compile(request.clone()).ok();
    request["run"] = json!({});
    server.compile(request).fails_with(&["`affine.for` is left. `lower-affine` takes it"]);
}
