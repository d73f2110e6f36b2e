//! MLIR still says each thing in the words that we know it by.

use crate::server::{Checks, Server, llvm_tool};
use lowerdeck_text::prose::{self, Said};
use serde_json::json;
use std::{fs, process::Command};

/// What a command printed after each `error:` and `note:`.
fn messages(mut command: Command, text: &str) -> Vec<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let printed = String::from_utf8(command.arg(file.path()).output().unwrap().stderr).unwrap();
    let said =
        |line: &str| line.split_once("error: ").or(line.split_once("note: ")).map(|it| it.1.into());
    printed.lines().filter_map(said).collect()
}

#[track_caller]
fn check(tool: impl Fn() -> Command, cases: &[(&str, Said<'_>)]) {
    for &(text, said) in cases {
        let messages = messages(tool(), text);
        assert!(messages.iter().any(|it| prose::read(it) == Some(said)), "{text}: {messages:?}");
    }
}

const WRONG_RETURN: &str = "func.func @f() -> i32 { return }";

#[test]
fn a_pass_that_wants_another_anchor() {
    let flag = "--pass-pipeline=builtin.module(affine-loop-tile)";
    let said = llvm_tool("mlir-opt").args([flag, "/dev/null"]).output().unwrap().stderr;
    assert_eq!(prose::anchor_wanted(&String::from_utf8(said).unwrap()), Some("func.func"));
}

#[test]
fn a_pass_that_a_tool_lacks() {
    let flag = "--pass-pipeline=builtin.module(nope)";
    let said = llvm_tool("mlir-opt").args([flag, "/dev/null"]).output().unwrap().stderr;
    assert!(prose::tells_of_unknown_pass(&String::from_utf8(said).unwrap()));
}

#[test]
fn the_parser_and_the_verifier() {
    let cases = [
        ("\"toy.op\"() : () -> ()", Said::UnregisteredDialect(None)),
        ("func.func private @f(!toy.t)", Said::UnregisteredDialect(Some("toy"))),
        ("module attributes {a.b = #toy.a} {}", Said::UnregisteredDialect(Some("toy"))),
        ("toy.print", Said::UnreadableDialect("toy")),
        ("arith.mul", Said::UnknownOp),
        ("\"arith.mul\"() : () -> ()", Said::UnknownOp),
        ("func.func private @f()\nfunc.func private @f()", Said::Redefinition),
        ("%a = arith.addi %b, %b : i8", Said::UndefinedValue),
        ("func.func @f(%b: f32) { arith.addi %b, %b : i8 }", Said::UsedAs("i8")),
        (WRONG_RETURN, Said::CurrentOperation),
    ];
    check(|| llvm_tool("mlir-opt"), &cases);
}

#[test]
fn the_verifier_names_its_op() {
    let said = &messages(llvm_tool("mlir-opt"), WRONG_RETURN)[0];
    assert!(prose::names_op(said, "func.return") && !prose::names_op(said, "func.func"), "{said}");
}

#[test]
fn mlir_pdll() {
    let translating = || {
        let mut tool = llvm_tool("mlir-pdll");
        tool.args(["-x=mlir", concat!("-I=", env!("MLIR_SYS_220_PREFIX"), "/include")]);
        tool
    };
    let apart = "Pattern { let a = op<a.a>(x: Value); let b = op<b.b>(y: Value);
                 rewrite a with { erase a; erase b; }; }";
    let cases = [
        ("#include \"Mine.td\"", Said::BadInclude),
        ("#include \"mine.h\"", Said::BadInclude),
        ("#include \"mlir/IR/Utils.td\"", Said::NoOpClass),
        ("Pattern { let a = op<cf.br>; erase op<arith.muli>; }", Said::UnlinkedMatch),
        (apart, Said::UnlinkedMatch),
        ("Pattern => erase op<a.a>(x);", Said::UndefinedReference),
    ];
    check(translating, &cases);
}

/// No text has such an op, but a pattern can make one.
#[test]
fn an_operand_that_is_null() {
    let source = "func.func @f(%x: i32) -> i32 { %y = arith.addi %x, %x : i32 return %y : i32 }";
    let text = "Pattern { let sum = op<arith.addi>; replace sum with sum; }";
    let request = json!({"source": source, "rewrites": {"language": "pdll", "text": text}});
    Server::start().compile(request).fails_with(&["an op is replaced with itself"]);
}

#[test]
fn an_allocation_that_fails() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let huge = "vector<1000000000xindex>";
    let source =
        format!("func.func @f() -> {huge} {{ %x = vector.step : {huge} return %x : {huge} }}");
    fs::write(&file, source).unwrap();
    let mut limited = Command::new("bash");
    limited.args([
        "-c",
        "ulimit -v 1000000; exec \"$0\" --mlir-disable-threading --convert-vector-to-llvm \"$1\"",
    ]);
    let output =
        limited.arg(llvm_tool("mlir-opt").get_program()).arg(file.path()).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stderr);
    assert!(prose::tells_of_no_memory(&printed), "{printed}");
}
