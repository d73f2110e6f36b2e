//! Logs of `--mlir-print-ir-after-all`, opened as traces.

use crate::server::{Checks, Server, llvm_tool};
use lowerdeck_api::{Language, StepKind, Trace};
use serde_json::json;
use std::{io::Write, process::Stdio};

/// Each function has something for each pass to do, and two have the same name.
const SOURCE: &str = "
#next = affine_map<(d0) -> (d0 + 1)>
func.func @f(%a: index) -> index {
  %dead = arith.constant 1 : i32
  %0 = affine.apply #next(%a)
  return %0 : index
}
module @inner {
  func.func @f(%a: f32) -> f32 {
    %dead = arith.constant 2 : i32
    return %a : f32
  }
}
func.func @g(%a: index) -> index {
  %dead = arith.constant 3 : i32
  %0 = affine.apply #next(%a)
  %1 = func.call @declared(%0) : (index) -> index
  return %1 : index
}
func.func private @declared(index) -> index
";

const PIPELINE: &str = "builtin.module(symbol-dce,func.func(cse,loop-invariant-code-motion,\
                        convert-arith-to-llvm),builtin.module(func.func(sccp,cse)),lower-affine)";

/// What `mlir-opt` prints on both of its outputs.
pub fn log_of(flags: &[&str]) -> String {
    let mut command = llvm_tool("mlir-opt");
    command.arg(format!("--pass-pipeline={PIPELINE}")).args(flags);
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut process = piped.spawn().unwrap();
    process.stdin.take().unwrap().write_all(SOURCE.as_bytes()).unwrap();
    let output = process.wait_with_output().unwrap();
    String::from_utf8([output.stderr, output.stdout].concat()).unwrap()
}

pub fn open(server: &Server, log: &str) -> Trace {
    server.compile(json!({"source": log, "language": "log"}))
}

fn dump(title: &str, text: &str) -> String {
    format!("// -----// IR Dump {title} //----- //\n{text}\n\n")
}

fn changes(trace: &Trace) -> Vec<bool> {
    trace.steps[1..].iter().map(|step| step.changed).collect()
}

#[test]
fn a_nested_pass_is_one_step_of_the_whole_module() {
    let server = Server::start();
    let compiled = server.compile(json!({"source": SOURCE, "pipeline": PIPELINE}));
    let flags = ["--mlir-print-ir-after-all", "--mlir-disable-threading", "--mlir-timing"];
    let opened = open(&server, &log_of(&flags));
    assert_eq!(opened.ok().steps.len(), 8);
    assert_eq!(opened.names()[1..], compiled.names()[2..9]);
    for (opened, compiled) in opened.steps[2..].iter().zip(&compiled.steps[3..]) {
        assert_eq!(opened.text.as_ref().unwrap().trim(), compiled.text.as_ref().unwrap().trim());
        assert_eq!((opened.changed, opened.ops), (compiled.changed, compiled.ops));
    }
    assert_eq!(
        json!(opened.steps[1].dialects),
        json!({"affine": 2, "arith": 3, "builtin": 2, "func": 8})
    );
}

#[test]
fn the_flags_that_change_what_is_dumped() {
    let server = Server::start();
    let plain = open(&server, &log_of(&["--mlir-print-ir-after-all", "--mlir-disable-threading"]));
    let last = plain.last_mlir();
    let with = |flag| {
        open(&server, &log_of(&["--mlir-print-ir-after-all", "--mlir-disable-threading", flag]))
    };
    let both = with("--mlir-print-ir-before-all");
    assert_eq!(
        (&both.names()[1..4], both.steps.len()),
        (&["before-symbol-dce", "symbol-dce", "cse"][..], 9)
    );
    let scoped = with("--mlir-print-ir-module-scope");
    assert_eq!((&*scoped.steps[2].summary, scoped.last_mlir()), ("After CSE on @f", last));
    assert_eq!(with("--mlir-print-ir-after-change").last_mlir(), last);
    for flag in ["--mlir-print-op-generic", "--mlir-print-debuginfo"] {
        let counts = |trace: &Trace| trace.steps.iter().map(|step| step.ops).collect::<Vec<_>>();
        assert_eq!(counts(&with(flag)), counts(&plain), "{flag}");
    }
}

#[test]
fn each_style_of_header() {
    let server = Server::start();
    for (header, name) in [
        ("// -----// IR Dump After CSE (cse) //----- //", "cse"),
        ("// -----// IR Dump After CSEPass: cse{depth=1} //----- //", "cse"),
        (
            "// -----// IR Dump After mlir::tf::(anonymous namespace)::Shapes () //----- //",
            "Shapes",
        ),
        (
            "// -----// IR Dump Before Inliner (inline) ('builtin.module' operation) //----- //",
            "before-inline",
        ),
        ("// *** IR Dump After Canonicalizer ***", "Canonicalizer"),
        ("*** IR Dump After CSE *** ('func' operation: @f)", "CSE"),
        ("I0102 03:04:05.678 dump.cc:12] // -----// IR Dump After X (x-y) //----- //", "x-y"),
    ] {
        let trace = open(
            &server,
            &format!("{header}\nmodule {{\n  tt.func @f() {{\n    tt.return\n  }}\n}}\n"),
        );
        assert_eq!((trace.ok().names()[1], trace.steps[1].ops), (name, 3), "{header}");
    }
    let llvm = "; *** IR Dump After SROAPass on f ***\ndefine void @f() {\nentry:\n  ret void\n}\n";
    let step = &open(&server, llvm).steps[1];
    assert_eq!((&*step.name, step.kind, step.lines), ("SROAPass", StepKind::LlvmIr, 4));
}

#[test]
fn anonymous_modules_are_told_apart_by_what_they_hold() {
    let inner = |name: &str, op: &str, indent: &str| {
        let lines =
            ["module {", &format!("  func.func @{name}() {{"), &format!("    {op}"), "  }", "}"];
        lines.map(|line| format!("{indent}{line}")).join("\n")
    };
    let whole = |first: &str, second: &str| {
        let executable = |name, op| {
            let module = inner(name, op, "    ").replacen(
                "module",
                "builtin.module",
                usize::from(op == "x.old"),
            );
            format!("  hal.executable private @{name}_exe {{\n{module}\n  }}")
        };
        format!("module {{\n{}\n{}\n}}", executable("a", first), executable("b", second))
    };
    let log = [
        dump("After Outline (outline)", &whole("x.old", "x.old")),
        dump("After Lower (lower)", &inner("b", "x.b", "")),
        dump("After Lower (lower)", &inner("a", "x.a", "")),
        dump("After CSE (cse)", "func.func @a() {\n  x.a\n}"),
        dump("After Link (link)", &whole("x.a", "x.b")),
    ];
    let trace = open(&Server::start(), &log.concat());
    assert_eq!(trace.names(), ["source", "outline", "lower", "cse", "link"]);
    assert_eq!(changes(&trace), [true, true, false, false]);
}

#[test]
fn a_failed_pass_and_a_cut_are_warnings() {
    let log = [
        &dump("After A (a)", "func.func @f() {\nwarning: from another thread\n  x.y\n}"),
        "model.py:3:1: error: failed to legalize operation 'x.y'\n  x.y\n  ^\n",
        &dump("After B Failed (b)", "func.func @f() {\n  x.z\n}"),
        "// -----// IR Dump After C (c) //----- //\nfunc.func @f() {\n  x.",
    ];
    let trace = open(&Server::start(), &log.concat());
    assert_eq!(trace.ok().text_after("a"), "func.func @f() {\n  x.y\n}\n");
    let warnings =
        trace.diagnostics.iter().map(|it| (&*it.message, it.step.unwrap(), it.line.unwrap()));
    let failed =
        "The log says that `b` failed: model.py:3:1: error: failed to legalize operation 'x.y'";
    assert_eq!(
        warnings.collect::<Vec<_>>(),
        [(failed, 2, 10), ("The log's dump for `c` is cut short.", 3, 15)]
    );
}

#[test]
fn too_many_dumps_are_cut_with_a_warning() {
    let log = dump("After CSE (cse)", "module {\n}").repeat(20_500);
    let trace =
        Server::start().compile(json!({"source": log, "language": "log", "inline_text": false}));
    assert!(trace.ok().steps.len() > 19_900 && trace.messages().contains("are left out"));
}

#[test]
fn the_wrong_language_is_named() {
    let server = Server::start();
    let trace = server.compile(json!({"source": log_of(&["--mlir-print-ir-after-all"])}));
    let fix = trace.fails_with(&["is a log"]).diagnostics[0].fix.as_ref().unwrap();
    assert_eq!(fix.language, Some(Language::Log));
    open(&server, SOURCE).fails_with(&["no dumps", "--mlir-print-ir-after-all"]);
    let copied_out = dump("After CSE (cse)", "func.func @f() {\n  return\n}");
    server.compile(json!({"source": copied_out})).ok();
}

#[test]
fn a_log_of_dumps_before_credits_each_change_to_its_pass() {
    let server = Server::start();
    let scope = ["--mlir-disable-threading", "--mlir-print-ir-module-scope"];
    for flags in [&scope[..1], &scope] {
        let [before, after] = ["before", "after"]
            .map(|when| log_of(&[&[&*format!("--mlir-print-ir-{when}-all")], flags].concat()));
        let [before, after] = [&before, &after].map(|it| open(&server, it));
        let steps = |it: &[lowerdeck_api::Step]| {
            it.iter().map(|it| (it.name.clone(), it.text.clone())).collect::<Vec<_>>()
        };
        // The one lacks the input, and the other what the last pass did.
        assert_eq!(steps(&before.steps[2..]), steps(&after.steps[1..after.steps.len() - 1]));
        assert!(before.messages().contains("ends before `lower-affine`"));
    }
    let folder = crate::cli::folder_with(log_of(&["--mlir-print-ir-after-all"]));
    let listed =
        crate::cli::lowerdeck(folder.path(), &["run", "x.mlir", "--language", "log"]).stdout;
    assert!(listed.contains("symbol-dce") && !listed.contains(" ms"), "{listed}");
}
