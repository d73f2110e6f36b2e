//! The `auto` pipeline, on the programs in tests/programs. Each says what it prints, in lines that
//! begin `// prints: `.

use crate::server::{Checks, Server, files, llvm_tool, repository, typed};
use lowerdeck_api::Trace;
use serde_json::{Value, json};

/// Runs each program of a folder as the source of this request.
pub fn check_programs(folder: &str, mut request: Value) {
    let server = Server::start();
    for path in files(&repository().join(folder), "mlir") {
        println!("running {}", path.display());
        let source = std::fs::read_to_string(&path).unwrap();
        let wanted: Vec<_> =
            source.lines().filter_map(|line| line.strip_prefix("// prints: ")).collect();
        assert!(!wanted.is_empty());
        request["source"] = source.clone().into();
        let trace = server.compile(request.clone());
        assert_eq!(trace.ok().stdout().lines().collect::<Vec<_>>(), wanted);
    }
}

#[test]
fn programs_print_what_they_say() {
    check_programs("tests/programs", json!({"run": {}}));
    check_programs("tests/programs", json!({"pipeline": "plain", "run": {}}));
}

const TWICE: &str = "func.func @f(%x: f32) -> f32 {
  %0 = math.sqrt %x : f32
  %1 = math.sqrt %x : f32
  %2 = arith.addf %0, %1 : f32
  return %2 : f32
}";

#[test]
fn it_goes_on_from_given_passes_in_any_spelling() {
    let server = Server::start();
    let lowered = "builtin.module(cse,convert-math-to-llvm,convert-arith-to-llvm,\
                   convert-func-to-llvm)";
    for word in ["auto", "plain", "AUTO", "Plain"] {
        for spelling in [
            "cse,WORD",
            "\u{feff}cse,\r\n\tWORD\r\n",
            "builtin.module(cse, WORD)",
            "builtin.module(cse),WORD",
            "--cse --WORD",
            "-cse WORD",
            "// RUN: mlir-opt %s --pass-pipeline='builtin.module(cse,WORD)' | FileCheck %s",
        ] {
            let pipeline = spelling.replace("WORD", word);
            let trace = server.compile(json!({"source": TWICE, "pipeline": pipeline}));
            assert_eq!(trace.ok().pipeline, lowered, "{pipeline}");
        }
    }
}

#[test]
fn it_comes_last_and_alone() {
    let server = Server::start();
    let compile = |pipeline| server.compile(json!({"source": TWICE, "pipeline": pipeline}));
    compile("cse,auto,canonicalize").fails_with(&["must come last, and `canonicalize` follows"]);
    compile("plain,auto").fails_with(&["`plain` goes all the way", "`auto` follows"]);
    compile("func.func(cse,auto)").fails_with(&["move it out of `func.func(...)`"]);
    compile("plain{fast}").fails_with(&["`plain` takes no options"]);
    compile("cse,plian").fails_with(&["There is no pass `plian`", "`plain`"]);
    let misspelled = compile("canonicalise,plain");
    let fix = misspelled.diagnostics[0].fix.as_ref().unwrap();
    assert_eq!(fix.pipeline.as_deref(), Some("builtin.module(canonicalize,plain)"));
}

#[test]
fn what_follows_given_passes_is_rehearsed() {
    let source =
        std::fs::read_to_string(repository().join("tests/programs/dead_ends.mlir")).unwrap();
    let trace = Server::start().compile(json!({"source": source, "pipeline": "symbol-dce,plain"}));
    assert!(trace.ok().names().contains(&"lower-packs"));
}

#[test]
fn plain_gives_a_template_no_schedule() {
    let server = Server::start();
    for target in ["cpu", "gpu"] {
        let run = json!({"inputs": typed(&["[0.0, 20.0]"]), "simulate": target == "gpu"});
        let request = json!({"kernel": "tanh", "target": target, "pipeline": "plain", "run": run});
        let trace = server.compile(request);
        assert_eq!(trace.outputs(), ["f32 [2] [0.0,1.0]"]);
        for pass in ["fuse", "kernel-tile", "inline-math", "vectorize", "kernel-threads"] {
            assert!(!trace.pipeline.contains(pass), "{}", trace.pipeline);
        }
    }
    let run = json!({"inputs": typed(&["[-1.0]"])});
    let trace = server.compile(json!({"kernel": "digamma", "pipeline": "plain", "run": run}));
    assert_eq!(trace.outputs(), [r#"f32 [1] ["nan"]"#]);
}

#[test]
fn passes_are_chosen_from_the_ops() {
    let source = "func.func @f(%x: f32) -> f32 { %0 = math.sqrt %x : f32\n return %0 : f32 }";
    let trace = Server::start().compile(json!({"source": source}));
    assert_eq!(trace.ok().pipeline, "builtin.module(convert-math-to-llvm,convert-func-to-llvm)");
}

#[test]
fn an_op_that_no_pass_takes_is_named_at_its_line() {
    let source = "func.func @f() {\n  smt.solver() : () -> () {}\n  return\n}";
    let trace = Server::start().compile(json!({"source": source}));
    assert_eq!(trace.fails_with(&["`smt.solver` is left"]).place(), (2, 3));
}

#[test]
fn scalable_vectors_need_a_cpu_that_has_them() {
    let source = "func.func @f(%x: vector<[4]xf32>) -> vector<[4]xf32> {
      %0 = arith.addf %x, %x : vector<[4]xf32>
      return %0 : vector<[4]xf32>
    }";
    let compile = |cpu| Server::start().compile(json!({"source": source, "cpu": cpu}));
    let stopped = compile("x86-64-v3");
    assert!(stopped.ok().messages().contains("no scalable vectors"));
    assert_eq!(stopped.names().last(), Some(&"translate-to-llvm-ir"));
    assert!(compile("neoverse-v2").ok().text_after("emit-assembly").contains("z0.s"));
}

#[test]
fn what_it_backs_out_of_leaves_no_mark() {
    let source =
        std::fs::read_to_string(repository().join("tests/programs/dead_ends.mlir")).unwrap();
    let server = Server::start();
    let trace = server.compile(json!({"source": source}));
    assert_eq!(trace.ok().messages(), "");
    assert!(trace.names().contains(&"lower-packs") && !trace.names().contains(&"decompose-ops"));
    let again = server.compile(json!({"source": source, "pipeline": trace.pipeline}));
    let texts =
        |trace: &Trace| trace.steps.iter().map(|step| step.text.clone()).collect::<Vec<_>>();
    assert_eq!(texts(again.ok()), texts(&trace));
}

#[test]
fn mlir_opt_takes_its_pipelines() {
    let server = Server::start();
    for name in ["affine", "async", "openmp"] {
        let path = repository().join(format!("tests/programs/{name}.mlir"));
        let source = std::fs::read_to_string(&path).unwrap();
        let trace = server.compile(json!({"source": source, "until": "mlir"}));
        let pipeline = format!("--pass-pipeline={}", trace.ok().pipeline);
        let peer = llvm_tool("mlir-opt").arg(path).arg(pipeline).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&peer.stdout), trace.last_mlir(), "{name}");
    }
}

#[test]
fn a_script_is_applied_or_else_left_out_with_its_reason() {
    let source = |op: &str| {
        format!(
            "func.func @main(%m: memref<8xf32>) {{
              %one = arith.constant 1.0 : f32
              linalg.fill ins(%one : f32) outs(%m : memref<8xf32>)
              return
            }}
            module attributes {{transform.with_named_sequence}} {{
              transform.named_sequence @__transform_main(%root: !transform.any_op) {{
                %op = transform.structured.match ops{{[\"{op}\"]}} in %root
                    : (!transform.any_op) -> !transform.any_op
                %tiled, %loop = transform.structured.tile_using_for %op tile_sizes [4]
                    : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
                transform.print {{name = \"tiled\"}}
                transform.yield
              }}
            }}"
        )
    };
    let server = Server::start();
    let tiled = server.compile(json!({"source": source("linalg.fill")}));
    assert!(tiled.ok().text_after("transform-interpreter").contains("memref.subview"));
    assert_eq!(tiled.messages().matches("IR printer: tiled").count(), 1);
    let skipped = server.compile(json!({"source": source("func.return")}));
    assert!(skipped.ok().messages().contains("leaves out the transform script, which fails"));
    assert_eq!(skipped.diagnostics[0].line, Some(10));
}
