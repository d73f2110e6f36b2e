//! Snippets and command lines as people have them.

use crate::{
    cases::{hold_all, read_all},
    server::{Checks, Server, repository, typed},
};
use lowerdeck_api::{StepKind, Trace};
use serde_json::json;

const TRIPLE: &str = "func.func @triple(%x: i32) -> i32 {
  %three = arith.constant 3 : i32
  %r = \"arith.muli\"(%x, %three) : (i32, i32) -> i32
  return %r : i32
}";

#[test]
fn each_case_opens_or_has_a_fix() {
    hold_all(read_all(&repository().join("tests/cases/pasted")));
}

#[test]
fn wrappings_make_no_difference_and_errors_keep_their_places() {
    let server = Server::start();
    let quoted = |text: &str| text.lines().map(|it| format!("> {it}\n")).collect::<String>();
    let curly = TRIPLE.replacen('"', "\u{201c}", 1).replacen('"', "\u{201d}", 1);
    let fenced = format!("It says:\n```\n{TRIPLE}\n```\nWhy?");
    for source in [quoted(TRIPLE), curly, quoted(&fenced).replace('\n', "\r\n"), fenced.clone()] {
        assert_eq!(server.run(&source, &["5"]).outputs(), ["i32 [] [15]"], "{source}");
    }
    let broken = quoted(&fenced).replace("return %r", "return %q");
    assert_eq!(server.run(&broken, &["5"]).fails_with(&["undeclared"]).place(), (6, 12));
}

#[test]
fn loose_ops_get_one_fix_which_runs() {
    let server = Server::start();
    let cases: [(&str, &[&str], &str); 5] = [
        ("%s = arith.addi %3#1, %x : i32\n%t = arith.muli %s, %3#0 : i32", &["2", "3", "4"], "i32 [] [20]"),
        ("    %s = arith.subi %a, %b : i8\n    scf.yield %s : i8", &["7", "2"], "i8 [] [5]"),
        ("%c = arith.constant 4 : i64\nreturn %c : i64", &[], "i64 [] [4]"),
        ("%a = arith.constant 2 : i32 // two\n%b = arith.muli %a, %a : i32", &[], "i32 [] [4]"),
        (
            "#m = affine_map<(d0) -> (d0 * 2)>\n%r = affine.apply #m(%i)\n%s = func.call @same(%r) : (index) -> index
             func.func private @same(%i: index) -> index { return %i : index }",
            &["21"],
            "i64 [] [42]",
        ),
    ];
    for (source, inputs, output) in cases {
        let trace = server.compile(json!({"source": source}));
        let fixes: Vec<_> =
            trace.fails_with(&["no function"]).diagnostics.iter().flat_map(|it| &it.fix).collect();
        assert_eq!(fixes.len(), 1, "{source}");
        assert_eq!(
            server.run(fixes[0].source.as_ref().unwrap(), inputs).outputs(),
            [output],
            "{source}"
        );
    }
    // `mlir-opt` takes ops outside a function, and so does a pipeline of one's own.
    server.compile(json!({"source": "%a = arith.constant 2 : i32", "pipeline": "cse"})).ok();
}

#[test]
fn a_fix_that_would_not_help_is_not_offered() {
    let server = Server::start();
    for source in [
        "func.func @f() { \"toy.a\"() : () -> ()  toy.print  return }",
        "%r = func.call @absent(%x) : (i32) -> i32",
        "func.func @f() -> i32 { return }\n// -----\nfunc.func @f() { return }",
    ] {
        let trace = server.compile(json!({"source": source}));
        assert!(trace.fails_with(&[]).diagnostics.iter().all(|it| it.fix.is_none()), "{source}");
    }
}

#[test]
fn scripts_of_2022_do_what_they_did() {
    let server = Server::start();
    let case = std::fs::read_to_string(repository().join("tests/cases/pasted/old_transform.mlir"))
        .unwrap();
    let payload = &case[..case.find("transform.sequence").unwrap()];
    let matching = r#"%m = transform.structured.match ops{["linalg.matmul"]} in %root"#;
    let sequence = |ops| {
        format!(
            "transform.sequence failures(propagate) {{\n^bb0(%root: !pdl.operation):\n{matching}\n{ops}\n}}"
        )
    };
    let with_patterns = r#"transform.with_pdl_patterns {
      ^bb0(%all: !pdl.operation):
        pdl.pattern @target : benefit(1) {
          %args = operands
          %results = types
          %0 = operation "linalg.matmul"(%args : !pdl.range<value>) -> (%results : !pdl.range<type>)
          rewrite %0 with "transform.dialect"
        }
        sequence %all {
        ^bb1(%root: !pdl.operation):
          %m = pdl_match @target in %root
          %t, %loop = transform.structured.tile %m {sizes = [0, 2]}
        }
    }"#;
    for (script, made, count) in [
        (
            sequence("%t, %l:2 = transform.structured.tile %m [2, 0, 2] {interchange = [2, 1, 0]}"),
            "scf.for",
            2,
        ),
        (
            sequence(
                "%t, %l:2 = transform.structured.fuse %m {tile_sizes = [2, 2], tile_interchange = [1, 0]}",
            ),
            "scf.for",
            2,
        ),
        (
            sequence(
                "%g = transform.structured.generalize %m\ntransform.structured.interchange %g {iterator_interchange = [2, 0, 1]}",
            ),
            r#"["reduction", "parallel""#,
            1,
        ),
        (
            sequence("%f = get_closest_isolated_parent %m\ntransform.structured.vectorize %f"),
            "vector.contract",
            1,
        ),
        (
            sequence(
                "%t, %l = transform.structured.tile %m [1]\n%p = transform.loop.get_parent_for %t\ntransform.loop.unroll %p {factor = 2}",
            ),
            "= linalg.matmul",
            2,
        ),
        (with_patterns.into(), "scf.for", 1),
    ] {
        let trace = server.run(&format!("{payload}{script}"), &["ones", "ones", "zeros"]);
        assert_eq!(trace.outputs(), [format!("f32 [4,4] [{}]", ["4.0"; 16].join(","))], "{script}");
        let after = trace.text_after("test-transform-dialect-erase-schedule");
        assert_eq!(after.matches(made).count(), count, "{script}\n{after}");
    }
}

#[test]
fn emitc_goes_on_to_c() {
    let server = Server::start();
    let trace = server.compile(json!({"source": TRIPLE, "pipeline": "convert-to-emitc"}));
    let again = server.compile(json!({"source": trace.ok().last_mlir()}));
    for step in [&trace, &again].map(|it| it.ok().steps.last().unwrap()) {
        assert_eq!((&*step.name, step.kind), ("translate-to-cpp", StepKind::Cpp));
        assert!(step.text.as_ref().unwrap().starts_with("int32_t triple(int32_t v1) {"));
    }
}

#[test]
fn a_command_pipes_on_into_llvm() {
    let server = Server::start();
    let piped = |rest: &str| -> Trace {
        let pipeline =
            format!("mlir-opt a.mlir --convert-to-llvm | mlir-translate --mlir-to-llvmir | {rest}");
        server.compile(json!({"source": TRIPLE.replace("3 :", "4 :"), "pipeline": pipeline, "run": {"inputs": typed(&["5"])}}))
    };
    for (rest, op) in [
        ("opt -S", "mul i32"),
        ("opt-22 -O1 -S -o -", "shl i32"),
        ("opt -S -passes 'sroa,instcombine' | llc -O3", "shl i32"),
        ("llc", "mul i32"),
    ] {
        let trace = piped(rest);
        assert_eq!(
            (trace.outputs(), trace.messages()),
            (vec!["i32 [] [20]".into()], String::new()),
            "{rest}"
        );
        assert!(trace.text_after("optimize-llvm-ir").contains(op), "{rest}");
    }
    piped("opt -passes=nonsense").fails_with(&["nonsense"]);
    let named =
        piped("opt -S -inline-threshold=0 --print-pipeline-passes -O2 | clang -x ir -").messages();
    for words in [
        "`opt -inline-threshold=0` is ignored",
        "`clang` is ignored",
        "(convert-to-llvm)",
        "default<O2>",
    ] {
        assert!(named.contains(words), "{named}");
    }
    let short =
        json!({"source": TRIPLE, "pipeline": "mlir-opt --cse | mlir-translate --mlir-to-llvmir"});
    server.compile(short).fails_with(&["stops short"]);
}

#[test]
fn markers_switches_and_stray_words() {
    let server = Server::start();
    let source = format!(
        "// RUN: mlir-opt --split-input-file='// ==='\nfunc.func private @a()\n// ===\n{TRIPLE}"
    );
    let command = "mlir-opt --split-input-file='// ===' --mlir-print-op-generic=False --cse=FALSE canonicalise";
    let trace = server.compile(json!({"source": source, "pipeline": command, "part": 2}));
    assert!(
        trace.ok().last_mlir().contains("func.func @triple") && !trace.last_mlir().contains("@a")
    );
    assert_eq!(trace.names(), ["source", "parse"]);
    assert!(
        ["`--cse=FALSE` is ignored", "`canonicalise` is ignored"]
            .iter()
            .all(|it| trace.messages().contains(it))
    );
}
