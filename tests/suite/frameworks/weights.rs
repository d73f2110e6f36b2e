//! A text whose constants are large.

use crate::server::{Checks, Server, typed};
use itertools::Itertools;
use serde_json::json;

/// It gives an element of a matrix whose second row is zeros, and whose others count up.
fn lookup(rows: i32, of: &str) -> String {
    let bytes = (0..rows * 256).flat_map(|at| if at / 256 == 1 { 0 } else { at }.to_le_bytes());
    let hex = bytes.map(|it| format!("{it:02X}")).join("");
    format!(
        "func.func @f(%i: index, %j: index) -> i32 {{
          %w = {of}.constant dense<\"0x{hex}\"> : tensor<{rows}x256xi32>
          %r = tensor.extract %w[%i, %j] : tensor<{rows}x256xi32>
          return %r : i32
        }}"
    )
}

#[test]
fn steps_do_not_grow_with_them_and_the_program_has_them_all() {
    let server = Server::start();
    for dialect in ["arith", "stablehlo"] {
        let source = lookup(900, dialect);
        for (row, column, value) in [(0, 3, 3), (1, 3, 0), (2, 0, 512), (899, 255, 230_399)] {
            let trace = server.run(&source, &[&row.to_string(), &column.to_string()]);
            assert_eq!(trace.outputs(), [format!("i32 [] [{value}]")]);
            let sizes = trace.steps[1..].iter().map(|it| it.text.as_ref().unwrap().len());
            assert!(sizes.max().unwrap() < 8 << 10);
        }
    }
}

#[test]
fn elide_shows_them_again() {
    let run = json!({"inputs": typed(&["2", "1"])});
    let request = json!({"source": lookup(100, "arith"), "print": {"elide": 1 << 20}, "run": run});
    let trace = Server::start().compile(request);
    assert!(trace.ok().text_after("parse").contains("dense<\"0x0000000001000000"));
}

#[test]
fn two_models_that_differ_in_one_weight_are_not_taken_for_each_other() {
    let server = Server::start();
    for dialect in ["arith", "stablehlo"] {
        let source = lookup(900, dialect);
        let other = source.replace("0x0000000001000000", "0x0000000007000000");
        for (source, value) in [(&source, 1), (&other, 7)] {
            assert_eq!(server.run(source, &["0", "1"]).outputs(), [format!("i32 [] [{value}]")]);
        }
        let short = source.replace("0x00000000", "0x");
        server.run(&short, &["0", "1"]).fails_with(&["hex"]);
    }
}

#[test]
fn a_pass_sees_them_as_constants_and_old_syntax_is_still_read() {
    let source = lookup(900, "arith").replace(
        "%i: index, %j: index) -> i32 {",
        ") -> i32 {
        %i = arith.constant 2 : index
        %j = arith.constant 1 : index",
    );
    let server = Server::start();
    for source in [source.clone(), source.replace("func.func", "func")] {
        let trace = server.compile(json!({"source": source, "pipeline": "canonicalize"}));
        assert!(trace.ok().last_mlir().contains("arith.constant 513 : i32"));
    }
}
