use super::{HALF, STENCIL, TILE, ask};
use crate::{
    cli::{folder_with, lowerdeck},
    server::{Server, llvm_tool, text},
    toolchains,
};
use lowerdeck_api::question::{
    MadeTest, TestReport,
    TestVerdict::{self, *},
};
use serde_json::{Value, json};
use std::{path::Path, process::Command};

fn test(server: &Server, source: &str) -> TestReport {
    ask(server, "test", json!({"request": {"source": source}})).answer
}

fn marks(report: &TestReport) -> Vec<(usize, bool)> {
    report.marks.iter().map(|it| (it.line, it.passed)).collect()
}

/// What a shell makes of a file's one `RUN:` line, with LLVM's programs.
fn passes_in_a_shell(source: &str) -> bool {
    let command =
        source.lines().next().unwrap().trim_start_matches("// RUN:").replace("%s", "x.mlir");
    let tools = Path::new(llvm_tool("not").get_program()).parent().unwrap().to_owned();
    let (folder, mut shell) = (folder_with(source), Command::new("/bin/bash"));
    shell.args(["-o", "pipefail", "-c", &command]).current_dir(folder.path()).env("PATH", tools);
    shell.output().unwrap().status.success()
}

#[test]
fn each_check_is_marked_and_a_failure_says_where_it_looked() {
    let head = "// RUN: mlir-opt %s -cse \\
// RUN:   | FileCheck %s --check-prefixes=CHECK,MORE
// RUN: mlir-opt %s | FileCheck %s
// CHECK-LABEL: @half
// CHECK: %[[S:.*]] = arith.muli
// MORE-NEXT: arith.divui
// MORE: return
";
    let server = Server::start();
    for source in [format!("{head}{HALF}"), format!("\u{feff}{head}{HALF}").replace('\n', "\r\n")] {
        let report = test(&server, &source);
        assert_eq!(
            (report.verdict, marks(&report)),
            (Failed, vec![(1, false), (3, true), (4, true), (5, true), (6, false)])
        );
        let looked = report.marks[4].looked.as_ref().unwrap();
        assert_eq!(looked.notes[0], (4, "scanning from here".into()));
        assert!(looked.lines.iter().any(|it| it.0 == 5 && it.1.contains("arith.divsi")));
    }
    assert_eq!(test(&server, &format!("{head}{HALF}").replace("divui", "divsi")).verdict, Passed);
}

#[test]
fn expected_diagnostics_in_a_split_file() {
    let source = "// RUN: mlir-opt %s --split-input-file='// ===' -verify-diagnostics OWN
func.func @a() -> i32 {
  // expected-error @+1 {{has 0 operands}}
  return
}
// ===
// expected-error-re @below {{no {{.*}} here}}
func.func @b() -> i32 {
  return
}";
    let server = Server::start();
    // MLIR itself also cuts at the marker in the first line, which moves no other line.
    for own in ["", "-free-buffers"] {
        let source = source.replace("OWN", own).replace("'// ==='", "'// =''=='");
        let report = test(&server, &source);
        assert_eq!(marks(&report), [(1, false), (3, true), (7, false), (9, false)], "{report:#?}");
        assert_eq!(test(&server, &source[..source.find("// ===\n").unwrap()]).verdict, Passed);
    }
}

#[test]
fn commands_of_every_kind() {
    let server = Server::with(&[&toolchains::offer()]);
    let prints = "func.func @main() -> f32 {\n%c = arith.constant 2.5 : f32\nvector.print %c : f32\nreturn %c : f32\n}";
    let cases: &[(&str, &str, TestVerdict)] = &[
        (
            "mlir-opt %s --convert-to-llvm | mlir-translate --mlir-to-llvmir | opt -S -O2 | FileCheck %s\n// CHECK: sdiv i32",
            HALF,
            Passed,
        ),
        (
            "mlir-opt %s --emit-bytecode -o %t && mlir-opt < %t > %t2; FileCheck --input-file %t2 %s\n// CHECK: @half",
            HALF,
            Passed,
        ),
        (
            "not mlir-opt %s -p 'builtin.module(nope)' 2>&1 | FileCheck %s\n// CHECK: 'nope'",
            HALF,
            Passed,
        ),
        ("not mlir-opt %s", HALF, Failed),
        ("not --crash mlir-opt %s -test-pass-crash", HALF, Passed),
        ("mlir-opt %s | FileCheck %s --implicit-check-not=muli\n// CHECK: @half", HALF, Failed),
        ("mlir-opt %s | FileCheck %s --check-prefix=NONE", HALF, Failed),
        ("old-opt %s --finalizing-bufferize | count 10", HALF, Passed),
        (
            "mlir-opt %s -convert-vector-to-llvm -convert-to-llvm | mlir-runner -shared-libs=%mlir_c_runner_utils | FileCheck %s\n// CHECK: 2.5\n// CHECK-NEXT: 2.500000e+00",
            prints,
            Passed,
        ),
        (
            "true\n// DEFINE: %{p} = -cse\n// DEFINE: %{run} = mlir-opt %s %{p}\n// REDEFINE: %{p} = -convert-to-llvm\n// RUN: %{run} | FileCheck %s\n// CHECK: llvm.sdiv",
            HALF,
            Passed,
        ),
        ("not mlir-opt %s\n// XFAIL: *", HALF, FailedAsExpected),
        ("mlir-opt %s\n// XFAIL: *", HALF, PassedUnexpectedly),
        ("not mlir-opt %s\n// REQUIRES: asserts", HALF, Skipped),
        ("mlir-opt %s | sed s/a/b/", HALF, Unresolved),
        ("mlir-opt %s --canonicalise", HALF, Unresolved),
    ];
    for (command, code, verdict) in cases {
        let report = test(&server, &format!("// RUN: {command}\n{code}"));
        assert_eq!(report.verdict, *verdict, "{command}: {report:#?}");
    }
}

#[test]
fn a_test_reaches_no_file_but_its_own() {
    let (server, folder) = (Server::start(), folder_with("// canary"));
    let (canary, written) = (folder.path().join("x.mlir"), folder.path().join("b.mlir"));
    let [canary_path, written_path] = [&canary, &written].map(|it| it.display());
    for command in [
        format!("cat {canary_path}"),
        format!("mlir-opt %s --load-pass-plugin={canary_path}"),
        format!("mlir-opt %s @{canary_path}"),
        format!("mlir-opt %s --transform-preload-library=transform-library-paths={canary_path}"),
        format!("mlir-opt %s -o {written_path} | FileCheck {canary_path}"),
    ] {
        let report = test(&server, &format!("// RUN: {command}\n{HALF}"));
        assert!(
            report.verdict.is_failure() && !json!(report).to_string().contains("// canary"),
            "{report:#?}"
        );
    }
    assert!(!written.exists());
}

#[test]
fn a_made_test_passes_and_fails_once_its_pass_is_gone() {
    let server = Server::start();
    let make = |request: Value, step| {
        let body = text(
            server
                .post("/api/v1/make-test", &json!({"request": request, "step": step}).to_string()),
        );
        serde_json::from_str::<MadeTest>(&body).unwrap_or_else(|_| panic!("{body}")).text
    };
    let table = "func.func @t() -> tensor<1x2xi8> {\n%c = arith.constant {a = \"%x {{\"} dense<[[1, 2]]> : tensor<1x2xi8>\nreturn %c : tensor<1x2xi8> }";
    let request = json!({"source": format!("{STENCIL}\n{table}"), "pipeline": format!("{TILE},lower-affine,convert-scf-to-cf")});
    for step in 2..=4 {
        let made = make(request.clone(), step);
        assert!(made.contains("%[[ARG_0:.+]]") && passes_in_a_shell(&made), "{made}");
        let pipeline = made.split('\'').nth(1).unwrap();
        let idle = made.replacen(pipeline, "builtin.module()", 1);
        assert!(!passes_in_a_shell(&idle) && test(&server, &idle).verdict == Failed, "{idle}");
    }
    let own = make(json!({"kernel": "abs"}), 3);
    assert!(
        own.starts_with("// RUN: lowerdeck run %s") && test(&server, &own).verdict == Passed,
        "{own}"
    );
}

#[test]
fn the_command_fails_if_one_file_does() {
    let folder =
        folder_with(format!("// RUN: mlir-opt %s | FileCheck %s\n// CHECK: divui\n{HALF}"));
    let made = lowerdeck(folder.path(), &["test", "--make", "convert-arith-to-llvm", "x.mlir"]);
    std::fs::write(folder.path().join("b.mlir"), made.stdout).unwrap();
    assert_eq!(lowerdeck(folder.path(), &["test", "b.mlir"]).status, 0);
    let ran = lowerdeck(folder.path(), &["test", "x.mlir", "b.mlir", "absent.mlir"]);
    for words in [
        "FAIL: x.mlir",
        "x.mlir:2: error: CHECK",
        "^ scanning from here",
        "PASS: b.mlir",
        "2 of 3 failed",
    ] {
        assert!(ran.status == 1 && ran.stdout.contains(words), "{}", ran.stdout);
    }
}
