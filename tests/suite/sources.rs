//! Source text as people have it.

use crate::server::{Checks, Server};
use serde_json::json;

const SOURCE: &str = "\
func.func @main() -> tensor<2xf32> {
  %0 = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  return %0 : tensor<2xf32>
}
";

#[test]
fn the_way_that_it_was_saved_makes_no_difference() {
    let server = Server::start();
    let clean = server.run(SOURCE, &[]);
    for source in [
        SOURCE.replace('\n', "\r\n"),
        SOURCE.replace('\n', "\r"),
        SOURCE.replace("  ", "\t"),
        SOURCE.replace(' ', "\u{a0}"),
        SOURCE.replace("f32", "F32").replace("tensor", "Tensor"),
        SOURCE.replace("func.func", "func"),
        format!("\u{feff}{SOURCE}"),
        SOURCE.replace("return", "\x1b[1;35mreturn\x1b[0m"),
        format!("// RUN: other-opt %s --nothing | FileCheck %s\n// CHECK: func @main\n{SOURCE}"),
        format!("RUN: mlir-opt %s\n{SOURCE}"),
    ] {
        let trace = server.run(&source, &[]);
        assert_eq!(trace.outputs(), ["f32 [2] [1.0,2.0]"], "{source:?}");
        assert_eq!(trace.last_mlir(), clean.last_mlir());
        assert_eq!(trace.text_after("source"), source);
    }
}

#[test]
fn strings_are_left_as_they_are() {
    let source = "func.func @main() {\n  vector.print str \"a\u{a0}F32\\n\"\n  \
                  %0 = arith.constant 1.0 : F32\n  return\n}";
    assert_eq!(Server::start().run(source, &[]).stdout().trim_end(), "a\u{a0}F32");
}

#[test]
fn errors_point_into_the_source_as_submitted() {
    let server = Server::start();
    for (source, place) in [
        ("\u{feff}func.func @f() { return %x : i32 }", (1, 25)),
        ("// é\r\nfunc.func @f() attributes {a = \"éé\"} { return %x : i32 }\r\n", (2, 47)),
        ("func.func @f() -> i32 {\n  return loc(\"model.py\":70:1)\n}", (2, 3)),
    ] {
        assert_eq!(server.compile(json!({"source": source})).place(), place, "{source}");
    }
}

#[test]
fn a_part_keeps_its_line_numbers() {
    let server = Server::start();
    let source = format!("{SOURCE}// -----\r\n{}// -----\nnonsense", SOURCE.replace("1.0", "5.0"));
    let part = |part: u32| server.compile(json!({"source": source, "part": part, "run": {}}));
    assert_eq!(part(2).outputs(), ["f32 [2] [5.0,2.0]"]);
    assert_eq!(part(3).place(), (11, 1));
    part(4).fails_with(&["no part 4", "into 3"]);
    let split = server.compile(json!({"source": source, "pipeline": "--split-input-file --cse"}));
    assert!(split.ok().messages().contains("part 1 of 3"));
    server
        .compile(json!({"source": format!("{SOURCE}// -----\n{SOURCE}")}))
        .fails_with(&["redefinition", "set `part`"]);
}

#[test]
fn unregistered_dialects_can_be_viewed_and_cleaned_up() {
    let server = Server::start();
    let source =
        "func.func @f() {\n  %0 = arith.constant 1 : i32\n  \"mine.op\"() : () -> ()\n  return\n}";
    let refused = server.compile(json!({"source": source}));
    refused.fails_with(&["`mine` dialect", "allow_unregistered"]);
    assert_eq!(refused.diagnostics[0].fix.as_ref().unwrap().allow_unregistered, Some(true));
    for request in [
        json!({"source": source, "allow_unregistered": true}),
        json!({"source": source, "pipeline": "--allow-unregistered-dialect --cse"}),
    ] {
        let trace = server.compile(request);
        assert!(trace.ok().last_mlir().contains("mine.op") && !trace.last_mlir().contains("arith"));
    }
    server
        .compile(json!({"source": "func.func @f(%x: !mine.thing) { return }"}))
        .fails_with(&["`mine` dialect"]);
    server
        .compile(json!({"source": "mine.op"}))
        .fails_with(&["`mine` dialect", "--mlir-print-op-generic"]);
}

#[test]
fn printing_flags() {
    let server = Server::start();
    for (print, shows) in [
        (json!({"generic": true}), "\"func.func\""),
        (json!({"locations": true}), "loc(\"input.mlir\":2:8)"),
        (json!({"elide": 1}), "__elided__"),
    ] {
        let trace = server.compile(json!({"source": SOURCE, "print": print, "run": {}}));
        assert!(trace.text_after("parse").contains(shows), "{print}");
        assert_eq!(trace.outputs(), ["f32 [2] [1.0,2.0]"]);
    }
}
