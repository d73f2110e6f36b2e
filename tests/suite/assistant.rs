//! What a failed pipeline is told, and that each fix works.

use crate::server::{Checks, Server, typed};
use lowerdeck_api::{Fix, Trace};
use serde_json::{Value, json};

/// Sums the second row.
const ROW: &str = "func.func @f(%m: memref<2x3xi32>, %row: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %view = memref.subview %m[%row, 0] [1, 3] [1, 1]
      : memref<2x3xi32> to memref<3xi32, strided<[1], offset: ?>>
  %sum = scf.for %i = %c0 to %c3 step %c1 iter_args(%so_far = %zero) -> i32 {
    %x = memref.load %view[%i] : memref<3xi32, strided<[1], offset: ?>>
    %next = arith.addi %so_far, %x : i32
    scf.yield %next : i32
  }
  return %sum : i32
}";

const SQUARES: &str = "func.func @f(%x: tensor<2xi32>) -> tensor<2xi32> {
  %y = arith.muli %x, %x : tensor<2xi32>
  return %y : tensor<2xi32>
}";

const TO_LLVM: &str = "finalize-memref-to-llvm,convert-arith-to-llvm,convert-func-to-llvm,\
                       convert-cf-to-llvm,reconcile-unrealized-casts";

fn fix_of(trace: &Trace) -> &Fix {
    let fix = trace.diagnostics.iter().find_map(|diagnostic| diagnostic.fix.as_deref());
    fix.unwrap_or_else(|| panic!("no fix for: {}", trace.messages()))
}

fn applied(mut request: Value, fix: &Fix) -> Value {
    let fields = json!(fix).as_object().unwrap().clone();
    request.as_object_mut().unwrap().extend(fields.into_iter().filter(|(key, _)| key != "label"));
    request
}

/// The pipeline fails with these words, and its fix has this label and gives the right result.
#[track_caller]
fn check(server: &Server, source: &str, pipeline: &str, words: &[&str], label: &str) -> Trace {
    let (inputs, wanted) = match source {
        ROW => (typed(&["[[1, 2, 3], [4, 5, 6]]", "1"]), "i32 [] [15]"),
        _ => (typed(&["[3, -4]"]), "i32 [2] [9,16]"),
    };
    let pipeline = pipeline.replace("...", TO_LLVM);
    let request = json!({"source": source, "pipeline": pipeline, "run": {"inputs": inputs}});
    let trace = server.compile(request.clone());
    let fix = fix_of(trace.fails_with(words));
    assert_eq!(fix.label, label, "{}", trace.messages());
    assert_eq!(server.compile(applied(request, fix)).outputs(), [wanted]);
    trace
}

#[test]
fn a_missing_pass_is_added_where_it_belongs() {
    let trace = check(
        &Server::start(),
        ROW,
        "expand-strided-metadata,lower-affine,...",
        &[
            "`scf.for` is left. `convert-scf-to-cf` takes it, and is not in the pipeline",
            "add `convert-scf-to-cf` before `convert-arith-to-llvm`",
            "between `llvm.mlir.constant` (line 2), which gives `i64`, and `scf.for` (line 8)",
        ],
        "Add convert-scf-to-cf",
    );
    assert_eq!(trace.place().0, 8);
}

#[test]
fn a_pass_that_ran_too_early_is_moved() {
    let trace = check(
        &Server::start(),
        ROW,
        "lower-affine,expand-strided-metadata,convert-scf-to-cf,...",
        &["`lower-affine` takes it, but ran too early: `expand-strided-metadata` brought it in"],
        "Move lower-affine after expand-strided-metadata",
    );
    assert_eq!(trace.place().0, 6);
}

#[test]
fn other_faults_of_a_pipeline() {
    let server = Server::start();
    let bufferize = "one-shot-bufferize{bufferize-function-boundaries}";
    let loops = "convert-linalg-to-loops,convert-scf-to-cf,...";
    for (pipeline, word, label) in [
        (format!("{bufferize},{loops}"), "`arith.muli`", "Add convert-elementwise-to-linalg"),
        (
            format!("convert-elementwise-to-linalg,one-shot-bufferize,{loops}"),
            "`one-shot-bufferize` ran, and left it",
            "Change the options of one-shot-bufferize",
        ),
        (
            format!("convert-elementwise-to-linalg,func.func(linalg-bufferize),{loops}"),
            "has taken its place",
            "Replace linalg-bufferize with one-shot-bufferize",
        ),
        (
            format!("convert-elementwise-to-linalg,canonicalise,{bufferize},{loops}"),
            "Did you mean `canonicalize`",
            "Replace canonicalise with canonicalize",
        ),
        (
            format!("convert-elementwise-to-linalg,cse{{eager}},{bufferize},{loops}"),
            "does not take the options",
            "Change the options of cse",
        ),
        ("cse".into(), "stops short", "Add 9 passes"),
    ] {
        check(&server, SQUARES, &pipeline, &[word], label);
    }
}

#[test]
fn an_old_tutorials_flags_are_brought_up_to_date() {
    let old = "--convert-elementwise-to-linalg --linalg-bufferize --func-bufferize \
               --finalizing-bufferize --convert-linalg-to-loops --convert-scf-to-std \
               --convert-std-to-llvm";
    check(&Server::start(), SQUARES, old, &["`linalg-bufferize`"], "Make these 5 changes");
}

#[test]
fn a_fix_keeps_the_passes_that_the_pipeline_is_for() {
    let (server, pipeline) = (
        Server::start(),
        "convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries},\
         convert-linalg-to-parallel-loops,convert-scf-to-openmp,convert-scf-to-cf,\
         convert-openmp-to-llvm,...",
    );
    let source = "func.func @f(%x: tensor<2xi32>) -> tensor<2xi32> {
      %empty = tensor.empty() : tensor<2x1xi32>
      %zeros = arith.constant dense<0> : tensor<2xi32>
      %wide = linalg.broadcast ins(%x : tensor<2xi32>) outs(%empty : tensor<2x1xi32>)
        dimensions = [1]
      %y = linalg.reduce ins(%wide : tensor<2x1xi32>) outs(%zeros : tensor<2xi32>) dimensions = [1]
        (%in: i32, %sum: i32) {
          %square = arith.muli %in, %in : i32
          linalg.yield %square : i32
        }
      return %y : tensor<2xi32>
    }";
    let label = "Move finalize-memref-to-llvm before convert-scf-to-cf";
    let words = ["`convert-scf-to-openmp` brought `memref.alloca_scope` in"];
    check(&server, source, pipeline, &words, label);
}

#[test]
fn a_renamed_runtime_function_gets_its_successor() {
    let source = "func.func private @print_i64(i64)
      func.func @main() {
        %x = arith.constant 7 : i64
        call @print_i64(%x) : (i64) -> ()
        return
      }";
    let (server, request) = (Server::start(), json!({"source": source, "run": {}}));
    let trace = server.compile(request.clone());
    assert_eq!(trace.fails_with(&["now calls it `printI64`"]).place(), (1, 19));
    assert_eq!(server.compile(applied(request, fix_of(&trace))).ok().stdout(), "7");
}

#[test]
fn no_fix_is_offered_where_none_works() {
    let source = "func.func @f() {\n  smt.reset\n  return\n}";
    let trace = Server::start().compile(json!({"source": source, "pipeline": "cse", "run": {}}));
    assert!(trace.fails_with(&["is left"]).diagnostics.iter().all(|it| it.fix.is_none()));
}

#[test]
fn a_files_run_line_is_offered() {
    let source = format!("// RUN: mlir-opt %s \\\r\n// RUN:   --cse | FileCheck %s\r\n{SQUARES}");
    let server = Server::start();
    let offered = server.compile(json!({"source": source})).ok().run_line.clone();
    assert_eq!(offered.as_deref(), Some("mlir-opt %s --cse | FileCheck %s"));
    assert_eq!(server.compile(json!({"source": source, "pipeline": offered})).ok().passes, ["cse"]);
}

#[test]
fn a_run_line_is_the_fix_where_auto_does_not_get_through() {
    let source = "// RUN: mlir-opt %s --symbol-privatize=exclude=main --symbol-dce -convert-to-llvm
      func.func @unused() {
        smt.reset
        return
      }
      func.func @main() { return }";
    let (server, request) = (Server::start(), json!({"source": source, "run": {}}));
    let trace = server.compile(request.clone());
    assert_eq!(fix_of(trace.fails_with(&["`smt.reset` is left"])).label, "Use the RUN line");
    assert!(server.compile(applied(request, fix_of(&trace))).ok().run.is_some());
}

#[test]
fn a_fix_keeps_the_flags_of_a_pasted_command() {
    let pipeline = "mlir-opt --canonicalise --mlir-print-op-generic | mlir-runner -O1 -e f";
    let (server, request) = (Server::start(), json!({"source": SQUARES, "pipeline": pipeline}));
    let trace = server.compile(request.clone());
    let fixed = fix_of(&trace).pipeline.as_deref().unwrap();
    assert!(fixed.ends_with("--mlir-print-op-generic | mlir-runner -O1 -e f"), "{fixed}");
    let trace = server.compile(applied(request, fix_of(&trace)));
    assert!(trace.ok().text_after("canonicalize").contains("\"arith.muli\""));
}

#[test]
fn a_gpu_pass_that_needs_ptxas_is_stopped_at_ptx() {
    let source = "module attributes {gpu.container_module} {
      gpu.module @kernels { gpu.func @nothing() kernel { gpu.return } }
    }";
    let (server, lowered) = (Server::start(), "nvvm-attach-target,gpu.module(convert-gpu-to-nvvm)");
    for (pipeline, option) in [
        (format!("{lowered},gpu-module-to-binary"), "{format=isa}"),
        (format!("{lowered},gpu-module-to-binary{{format=bin}}"), "{format=isa}"),
        ("--gpu-lower-to-nvvm-pipeline=opt-level=1".into(), "=1 cubin-format=isa}"),
    ] {
        let request = json!({"source": source, "pipeline": pipeline, "until": "mlir"});
        let trace = server.compile(request.clone());
        let fix = fix_of(trace.fails_with(&["cannot start `ptxas`"]));
        assert!(fix.pipeline.as_ref().unwrap().contains(option), "{fix:?}");
        assert!(server.compile(applied(request, fix)).ok().last_mlir().contains(".entry nothing"));
    }
}
