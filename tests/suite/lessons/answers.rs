//! Answers other than the solution: right ones that must pass, and wrong ones that must not.

use super::{check, exercises, objections};
use crate::server::Server;

/// A lesson, replacements in its solution, and words of the objection. With none, it passes.
type Case = (&'static str, &'static [(&'static str, &'static str)], &'static str);

const SUM: &str = "return %sum : i32";

const CASES: &[Case] = &[
    ("vectors-and-threads", &[("tile_sizes [32]", "tile_sizes [32, 0, 128]")], "That is a race"),
    ("gpu", &[("%difference, %y[%i]", "%difference, %y[%thread]")], "data race"),
    ("reading-mlir", &[("\n", "\r\n"), ("func.func @sum_of", "\u{feff}func.func @my")], ""),
    ("reading-mlir", &[("%i = %one", "%i = %zero")], ""),
    (
        "reading-mlir",
        &[(SUM, "%c = arith.constant 14 : i32\nreturn %c : i32")],
        "Given 0, the result is 14, and should be 0.",
    ),
    ("reading-mlir", &[("i32", "i64")], "is i64 of shape [], and should be i32"),
    ("reading-mlir", &[("arith.muli", "arith.times")], "Some(7): custom op 'arith.times'"),
    ("template-to-machine-code", &[("(%x, %gate)", "(%gate, %x)")], ""),
    ("template-to-machine-code", &[("xelem_type", "xf32")], "is f32"),
    ("template-to-machine-code", &[("*x", "2x2x")], "Given 0.5, it fails"),
    (
        "declaring-an-op",
        &[("[IntMinValue<2>, IntMaxValue<16>]", "[IntMaxValue<16>, IntMinValue<2>]")],
        "",
    ),
    ("declaring-an-op", &[("IntMaxValue<16>", "IntMaxValue<160>")], "more than 16"),
    ("declaring-an-op", &[(":$bits", ":$other, I32Attr:$bits")], "only attribute"),
    ("declaring-an-op", &[("I32Attr", "I23Attr")], "Some(11): "),
    ("rewriting", &[("(b, c)", "(c, b)")], ""),
    ("rewriting", &[("(a, c: Value)", "(_: Value, c: Value)")], "result 2 is"),
    ("rewriting", &[("replace root with product", "replace root with a")], "should be 30"),
    ("rewriting", &[("<arith.addi>(left", "<arith.subi>(left")], "has 4, such as arith.muli"),
    ("rewriting", &[("let sum", "lett sum")], "Some(8): "),
    ("dialect-conversion", &[("convert-math-to-llvm", "convert-to-llvm")], ""),
    ("dialect-conversion", &[("convert-math-to-llvm,", "")], "`math.sqrt` is left"),
    (
        "broadcasting-and-fusion",
        &[("(i, j)", "(j, i)"), ("(i)>", "(k)>"), ("(j)>", "(i)>"), ("(k)>", "(j)>")],
        "",
    ),
    ("broadcasting-and-fusion", &[("yield %sum", "yield %scaled")], "element [0, 0] of the result"),
    ("bufferization", &[("square ins(%v : !t)", "mul ins(%v, %v : !t, !t)")], ""),
    ("bufferization", &[("return %squares", "return %v")], "is 8.0, and should be 64.0"),
    ("linalg", &[("[2, 8, 4]", "[2, 8, 4] interchange = [2, 0, 1]")], ""),
    ("linalg", &[("[2, 8, 4]", "[2, 4, 8]")], "multiplies 2×4 by 4×8"),
    ("vectors-and-threads", &[("[4, 16, 1]", "[2, 32, 2]")], ""),
    ("vectors-and-threads", &[("tile_using_for %band", "tile_using_for %matmul")], "invalidated"),
    ("quantization", &[("21845", "171"), ("8738", "68"), ("16384", "128"), ("15 :", "8 :")], ""),
    ("quantization", &[("outs(%as", "outs(%bs")], ""),
    ("gpu", &[("cmpi ult, %i, %c149", "cmpi ugt, %c149, %i")], ""),
    ("gpu", &[("constant 5 :", "constant 4 :")], "element [128] of input 2 after the call is 0.0"),
    ("gpu", &[("cmpi ult", "cmpi ule")], "thread 21 of block 4"),
    ("graphs-and-ragged-tensors", &[("op: \"Square\"", "op: \"Mul\" input: \"x\"")], ""),
    ("graphs-and-ragged-tensors", &[("AddV2", "Sub")], "should be 1.76"),
    ("quantization", &[("8738", "8000")], "should be 30"),
];

#[test]
fn an_answer_is_judged_by_what_it_does() {
    let server = Server::start();
    for &(id, replacements, words) in CASES {
        let mut answer = exercises(&server, id)[0].solution.text.to_string();
        for (old, new) in replacements {
            assert!(answer.contains(old), "the solution of {id} has no `{old}`");
            answer = answer.replace(old, new);
        }
        let objections = objections(&check(&server, id, 1, &answer));
        let is_as_expected =
            objections.contains(words) && objections.is_empty() == words.is_empty();
        assert!(is_as_expected, "{id} with {replacements:?}: {objections}");
    }
}

#[test]
fn no_answer_is_no_solution() {
    let server = Server::start();
    for lesson in super::list(&server) {
        assert_ne!(objections(&check(&server, &lesson.id, 1, "")), "", "{}", lesson.id);
    }
    let verdict = check(&server, "dialect-conversion", 1, " Auto\n");
    assert!(!verdict.passed && objections(&verdict).contains("You name the passes"));
}
