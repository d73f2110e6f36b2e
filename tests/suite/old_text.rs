//! Text in the syntax of earlier MLIR releases.

use crate::server::{Checks, Server, files, repository};
use lowerdeck_api::{Severity, Trace};
use serde_json::json;
use std::{fs, io::Write, path::PathBuf};

const OLD: &str = "\
// Fills a tensor. `constant` in a comment stays.
func @main() -> tensor<2xf32> {
  %seven = constant 7.0 : f32  // the value
  %e = linalg.init_tensor [2] : tensor<2xf32>
  %r = linalg.fill(%seven, %e) : f32, tensor<2xf32> -> tensor<2xf32>
  return %r : tensor<2xf32>
}
";

const NEW: &str = "\
// Fills a tensor. `constant` in a comment stays.
func.func @main() -> tensor<2xf32> {
  %seven = arith.constant 7.0 : f32  // the value
  %e = tensor.empty() : tensor<2xf32>
  %r = linalg.fill ins(%seven : f32) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}
";

fn verify(server: &Server, source: &str) -> Trace {
    server.compile(json!({"source": source, "pipeline": "builtin.module()", "until": "mlir"}))
}

#[test]
fn the_upgrade_is_a_step_with_a_warning_at_each_line() {
    let server = Server::start();
    for source in [OLD.to_owned(), format!("\u{feff}{}", OLD.replace('\n', "\r\n"))] {
        let trace = server.run(&source, &[]);
        assert_eq!(trace.outputs(), ["f32 [2] [7.0,7.0]"]);
        assert_eq!(trace.names()[..3], ["source", "upgrade-syntax", "parse"]);
        assert_eq!(trace.text_after("upgrade-syntax"), NEW);
        let places = trace.diagnostics.iter().map(|it| (it.severity, it.step, it.line.unwrap()));
        assert!(places.eq((2..=5).map(|line| (Severity::Warning, Some(1), line))));
        assert_eq!(trace.diagnostics[1].message, "Old syntax: `constant` is now `arith.constant`.");
    }
    let today = server.run(NEW, &[]);
    assert!(today.names()[1] == "parse" && today.diagnostics.is_empty());
}

#[test]
fn old_programs_keep_their_meaning() {
    let server = Server::start();
    for path in files(&repository().join("tests/old"), "mlir") {
        let source = fs::read_to_string(&path).unwrap();
        let printed = source.lines().filter_map(|line| line.strip_prefix("// prints: "));
        let printed: Vec<_> = printed.collect();
        if printed.is_empty() {
            verify(&server, &source).ok();
        } else {
            let trace = server.run(&source, &[]);
            assert_eq!(trace.ok().stdout().lines().collect::<Vec<_>>(), printed, "{path:?}");
        }
    }
}

#[test]
fn later_errors_point_into_the_text_as_submitted() {
    let server = Server::start();
    let start = "func @f(%m: memref<?xf32>) {\n  %n = dim %m, 0 : memref<?xf32>\n";
    for (rest, place) in [
        ("  %x = addi %n, %missing : index\n  return\n}", (3, 17)),
        ("  %x = addi %n, %n : index  return %x : index\n}", (3, 29)),
        ("  %x = addi %n, %n : Index\n  %y = nonsense\n}", (4, 8)),
    ] {
        assert_eq!(verify(&server, &format!("{start}{rest}")).place(), place, "{rest}");
    }
    let fails = "func @main() {\n  %no = constant false\n  assert %no, \"never\"\n  return\n}";
    assert_eq!(server.run(fails, &[]).fails_with(&["never"]).place(), (3, 3));
}

#[test]
fn an_error_is_not_lost_among_many_warnings() {
    let lines: String = (0..2000).map(|n| format!("  %c{n} = constant {n} : i32\n")).collect();
    let source = format!("func @f() {{\n{lines}  %c0 = constant 0 : i32\n  return\n}}");
    let trace = verify(&Server::start(), &source);
    trace.fails_with(&["1802 more lines have old syntax", "redefinition", "previously defined"]);
    assert_eq!(trace.place(), (2002, 3));
}

#[test]
fn what_has_no_rule_is_named_with_what_replaced_it() {
    let server = Server::start();
    for (op, words) in [
        ("%r = linalg.range %n : %n : %n : !linalg.range", ["`linalg.range`", "memref.subview"]),
        ("%t = vector.tuple %n : index", ["`vector.tuple`", "extract_strided_slice"]),
        ("%s = spv.IAdd %n, %n : i32", ["`spv.IAdd`", "`spirv`"]),
        ("\"std.unheard_of\"() : () -> ()", ["`std.unheard_of`", "`arith`"]),
    ] {
        let trace = verify(&server, &format!("func @f(%n: index) {{\n  {op}\n  return\n}}"));
        assert_eq!(trace.fails_with(&words).place().0, 2);
    }
}

#[test]
fn a_template_is_upgraded_only_for_more_than_its_func() {
    let server = Server::start();
    let template = "func @f_elem_type(%x: elem_type) -> elem_type {\n  \
                    %0 = arith.addf %x, %x : elem_type\n  return %0 : elem_type\n}";
    let run = |source: &str| {
        let run = json!({"inputs": [{"shape": [], "data": [2]}]});
        let trace = server.compile(json!({"source": source, "elem_type": "f64", "run": run}));
        assert_eq!(trace.outputs(), ["f64 [] [4.0]"]);
        trace
    };
    let plain = run(template);
    assert!(plain.names()[1] == "expand-template" && plain.diagnostics.is_empty());
    let old = run(&template.replace("arith.", ""));
    assert_eq!(old.names()[1..3], ["upgrade-syntax", "expand-template"]);
    assert_eq!(old.messages(), "Old syntax: `addf` is now `arith.addf`.");
}

#[test]
fn other_peoples_old_files_verify() {
    let shared = std::env::var_os("LOWERDECK_SHARED");
    let folder = shared.map_or(repository().join("../shared"), PathBuf::from).join("corpus/old");
    if !folder.is_dir() {
        // Written past the test harness, which would hide it.
        return writeln!(std::io::stderr(), "SKIPPED: there is no {}", folder.display()).unwrap();
    }
    let server = Server::start();
    for path in files(&folder, "mlir") {
        let trace = verify(&server, &fs::read_to_string(&path).unwrap());
        assert_eq!(trace.ok().names()[1], "upgrade-syntax", "{path:?}");
    }
}
