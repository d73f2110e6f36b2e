use super::{HALF, SHIFT, ask, pdll};
use crate::{
    cli::{folder_with, lowerdeck},
    server::{Checks, Server, files, refused, repository},
    toolchains,
};
use lowerdeck_api::{Kind, question::Reduction};
use lowerdeck_text::generic::Module;
use serde_json::{Value, json};

const CRASH: &str = "%y = memref.expand_shape %m [[0, 1]] output_shape [%a, %b] : memref<?xi32> into memref<?x?xi32>
%w = memref.load %y[%a, %b] : memref<?x?xi32>
memref.store %w, %m[%a] : memref<?xi32>";
const PIPELINE: &str = "cse,canonicalize,expand-strided-metadata,lower-affine";

fn reduce(server: &Server, request: Value) -> Reduction {
    ask(server, "reduce", json!({"request": request})).answer
}

/// Functions that call each other, with the crash in a loop, a branch or a block of one of them.
fn haystack(random: &mut fastrand::Rng) -> String {
    let (guilty, mut text) = (random.usize(..4), String::new());
    for number in 0..4 {
        text += &format!(
            "func.func @f{number}(%m: memref<?xi32>, %a: index, %b: index, %c: i1, %v0: i32) -> i32 {{\n"
        );
        for at in 1..=12 {
            text += &match random.u8(..5) {
                0 if number > 0 => format!(
                    "%v{at} = call @f{}(%m, %a, %b, %c, %v{}) : (memref<?xi32>, index, index, i1, i32) -> i32\n",
                    number - 1,
                    at - 1
                ),
                _ => format!("%v{at} = arith.muli %v{}, %v{} : i32\n", at - 1, random.usize(..at)),
            };
        }
        let inner =
            if number == guilty { CRASH } else { "memref.store %v7, %m[%b] : memref<?xi32>" };
        text += &match random.u8(..3) {
            0 => format!("scf.for %i = %a to %b step %a {{ scf.if %c {{\n{inner}\n}} }}\n"),
            1 => format!("cf.cond_br %c, ^some, ^end\n^some:\n{inner}\ncf.br ^end\n^end:\n"),
            _ => format!("{inner}\n"),
        };
        text += "return %v12 : i32\n}\n";
    }
    text
}

#[test]
fn a_crash_comes_down_to_its_op_and_its_pass() {
    let (server, mut random) = (Server::start(), fastrand::Rng::with_seed(7));
    for _ in 0..5 {
        let source = haystack(&mut random);
        let found = reduce(&server, json!({"source": source, "pipeline": PIPELINE}));
        let smallest = found.request.source.unwrap();
        assert!(smallest.lines().count() == 4 && found.complete, "{source}\n{smallest}");
        assert_eq!(found.request.pipeline.unwrap(), "builtin.module(expand-strided-metadata)");
        let again = server.compile(json!({"source": smallest, "pipeline": PIPELINE}));
        again.fails_with(&["`expand-strided-metadata` crashed"]);

        let backtrace = found.failure.unwrap().facts.backtrace;
        assert!(backtrace.iter().any(|it| it.contains("ExpandShapeOp")), "{backtrace:#?}");
        for part in ["MLIR 22", "mlir-opt input.mlir --pass-pipeline=", &smallest, &backtrace[0]] {
            assert!(found.report.contains(part), "no {part} in {}", found.report);
        }
    }
}

#[test]
fn a_verifiers_failure_and_a_tools_crash() {
    let server = Server::with(&[&toolchains::offer()]);
    let sum =
        std::fs::read_to_string(repository().join("tests/cases/pasted/openmp_fix.mlir")).unwrap();
    let found = reduce(
        &server,
        json!({"source": format!("{HALF}\n{sum}"), "pipeline": "cse,convert-scf-to-openmp"}),
    );
    assert_eq!((found.failure.unwrap().kind, found.passes), (Kind::InvalidIr, [2, 1]));
    assert!(found.lines[1] <= 10 && !found.request.source.unwrap().contains("@half"));

    let found = reduce(
        &server,
        json!({"source": HALF, "pipeline": "cse,test-pass-crash", "toolchain": "old"}),
    );
    assert_eq!((found.lines[1], found.passes[1]), (1, 1));
    assert!(
        found
            .failure
            .unwrap()
            .facts
            .backtrace
            .iter()
            .any(|it| it.starts_with("mlir::PassManager::run"))
    );
}

#[test]
fn a_changed_answer_a_fault_and_a_text_that_is_not_valid() {
    let server = Server::start();
    let found = reduce(&server, json!({"source": HALF, "rewrites": pdll(SHIFT)}));
    assert_eq!(
        (found.lines[1], &*found.bisection.unwrap().changed_by.unwrap().name),
        (5, "apply-rewrites")
    );
    assert!(found.report.contains("lowerdeck bisect input.mlir") && found.report.contains(SHIFT));

    let by_zero = HALF.replace("constant 2", "constant 0");
    let found = reduce(&server, json!({"source": by_zero, "run": {"inputs": [{"data": [3]}]}}));
    assert!(found.failure.unwrap().kind == Kind::CheckFailed && found.lines[1] <= 5);

    let invalid =
        format!("{HALF}\nfunc.func @g() -> i32 {{\n  %a = arith.constant 1 : i8\n  return\n}}\n");
    let found = reduce(&server, json!({"source": invalid}));
    assert_eq!(found.request.source.unwrap(), "func.func @g() -> i32 {\n  return\n}\n");

    let sound = json!({"request": {"source": HALF, "pipeline": "cse"}}).to_string();
    refused(server.post("/api/v1/reduce", &sound), 422, "nothing to reduce");
}

#[test]
fn the_command_prints_the_source_alone() {
    let folder = folder_with(haystack(&mut fastrand::Rng::with_seed(1)).replace('\n', "\r\n"));
    let ran = lowerdeck(folder.path(), &["reduce", "x.mlir", "-p", PIPELINE]);
    assert_eq!((ran.status, ran.stdout.lines().count()), (0, 4), "{}", ran.stdout);
    assert!(ran.stdout.starts_with("func.func") && ran.stderr.contains("  #0 "), "{}", ran.stderr);
    let folder = folder_with(HALF);
    assert_eq!(lowerdeck(folder.path(), &["reduce", "x.mlir", "-p", "cse"]).status, 1);
}

#[test]
fn generic_form_is_read_and_printed_without_a_loss() {
    let server = Server::start();
    let printed = |source: &str| {
        let request = json!({"source": source, "pipeline": "builtin.module()", "until": "mlir", "print": {"generic": true}});
        server.compile(request).ok().last_mlir().to_owned()
    };
    for file in files(&repository().join("tests/programs"), "mlir") {
        let generic = printed(&std::fs::read_to_string(&file).unwrap());
        let module = Module::read(&generic).unwrap_or_else(|| panic!("{}", file.display()));
        assert_eq!(printed(&module.to_string()), generic, "{}", file.display());
    }
}
