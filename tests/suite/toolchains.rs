//! Another `*-opt` program runs the passes. Here it is Debian's `mlir-opt` of MLIR 19.

use crate::{
    cli::{folder_with, lowerdeck},
    links,
    server::{Checks, Server, text, typed},
};
use lowerdeck_api::{Kind, OptCommand, PassList, Provenance, ToolchainList, Trace};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::{fs, path::PathBuf, process::Command, time::SystemTime};

pub fn older_opt() -> PathBuf {
    PathBuf::from(env!("MLIR_SYS_220_PREFIX")).with_file_name("llvm-19").join("bin/mlir-opt")
}

pub fn offer() -> String {
    format!("--toolchain=old={}", older_opt().display())
}

pub const DOUBLE: &str = "func.func @f(%x: memref<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %a = memref.load %x[%c0] : memref<?xi32>
  %b = memref.load %x[%c0] : memref<?xi32>
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}";
const TO_LLVM: &str =
    "finalize-memref-to-llvm,convert-arith-to-llvm,convert-func-to-llvm,reconcile-unrealized-casts";

pub fn request(pipeline: &str) -> Value {
    let run = json!({"inputs": typed(&["[21, 5]"])});
    json!({"source": DOUBLE, "toolchain": "OLD", "pipeline": pipeline, "run": run})
}

fn read<T: DeserializeOwned>(server: &Server, route: &str) -> T {
    let body = text(server.get(&format!("/api/v1/{route}")));
    serde_json::from_str(&body).unwrap_or_else(|_| panic!("{body}"))
}

fn tools_steps(trace: &Trace) -> Vec<&str> {
    trace.steps.iter().filter(|it| it.toolchain.is_some()).map(|it| &*it.name).collect()
}

#[test]
fn its_passes_are_steps_and_auto_goes_on() {
    let server = Server::with(&[&offer()]);
    let trace = server.compile(request("cse,affine-loop-tile,auto"));
    assert_eq!(trace.outputs(), ["i32 [] [42]"]);
    assert!(trace.run.as_ref().unwrap().checked);
    assert_eq!(tools_steps(&trace), ["parse", "cse", "affine-loop-tile"]);
    assert_eq!((trace.steps[2].changed, trace.steps[3].changed), (true, false));
    assert_eq!(trace.names()[4], "hand-over");

    let folder = folder_with(DOUBLE);
    let peer = Command::new(older_opt()).arg(folder.path().join("x.mlir")).arg("--cse").output();
    let peer = String::from_utf8(peer.unwrap().stdout).unwrap();
    assert_eq!(trace.text_after("cse").trim(), peer.trim());

    // The pipeline that the trace gives makes the same steps.
    assert_eq!(server.compile(request(&trace.pipeline)).ok().names(), trace.names());
    let command: OptCommand = read(&server, &format!("traces/{}/command", trace.id));
    assert!(command.text.ends_with("(cse,func.func(affine-loop-tile))'"), "{}", command.text);
    assert!(command.caveats[0].contains("`old`"));

    let last = trace.steps.len() - 1;
    let route = format!("traces/{}/steps/0/provenance?line=5", trace.id);
    let related = read::<Provenance>(&server, &route).steps;
    assert_eq!(related[2].ops, ["arith.addi"]);
    assert!(!related[last].lines.is_empty());

    let link = links::open(&server, &links::share(&server, &trace.id, json!([])));
    assert!(link.trace.tool.unwrap().version.contains("version 19."));
}

#[test]
fn a_function_that_it_takes_to_llvm_can_still_be_called() {
    let server = Server::with(&[&offer()]);
    for print in [json!({}), json!({"generic": true}), json!({"locations": true})] {
        let mut request = request(TO_LLVM);
        request["print"] = print;
        let trace = server.compile(request);
        assert_eq!(trace.outputs(), ["i32 [] [42]"]);
        assert_eq!(trace.functions[0].inputs[0].text, "memref<?xi32>");
    }
    server.compile(request("cse")).fails_with(&["`old` leaves ops of", "end the pipeline with"]);
}

#[test]
fn its_errors_have_places_and_its_crashes_a_pass() {
    let server = Server::with(&[&offer()]);
    let compile = |source: &str, pipeline| {
        server.compile(json!({"source": source, "toolchain": "old", "pipeline": pipeline}))
    };
    let wrong = format!("\u{feff}{}", DOUBLE.replace("%a, %b", "%a, %c").replace('\n', "\r\n"));
    assert_eq!(compile(&wrong, "cse").fails_with(&["undeclared SSA value"]).place().0, 5);
    compile(DOUBLE, "csee").fails_with(&["no pass `csee` in the toolchain `old`", "`cse`"]);
    // A flag of the user's never reaches the program.
    compile(DOUBLE, "load-pass-plugin").fails_with(&["no pass `load-pass-plugin`"]);
    let option = compile(DOUBLE, "canonicalize{depth=1}");
    assert!(!option.fails_with(&["depth"]).messages().contains("time report"));

    let crashed = compile(DOUBLE, "cse,test-pass-crash");
    let error = &crashed.fails_with(&["`old`", "in `test-pass-crash`"]).diagnostics[0];
    assert_eq!((error.kind, tools_steps(&crashed)), (Kind::Crash, vec!["parse", "cse"]));
    assert!(!error.message.contains("Program arguments"), "{}", error.message);
}

#[test]
fn a_request_names_a_tool_and_never_a_path() {
    let server = Server::with(&[&offer()]);
    let listed = read::<ToolchainList>(&server, "toolchains").toolchains;
    assert!(listed[0].name == "builtin" && listed.iter().any(|it| it.name == "old"));
    let passes = read::<PassList>(&server, "toolchains/old/passes").passes;
    let bufferize = passes.iter().find(|it| it.name == "one-shot-bufferize").unwrap();
    assert!(bufferize.options.iter().any(|it| it.name == "bufferize-function-boundaries"));
    assert!(passes.iter().any(|it| it.name == "finalizing-bufferize"), "MLIR 22 has none");

    let by_path = json!({"source": DOUBLE, "toolchain": older_opt()});
    let trace = server.compile(by_path);
    assert_eq!(trace.fails_with(&["`old`"]).diagnostics[0].kind, Kind::NoToolchain);
}

#[test]
fn a_tool_that_was_built_again_is_run_again() {
    let folder = tempfile::tempdir().unwrap();
    let (program, lib) = (folder.path().join("bin/my-opt"), folder.path().join("lib"));
    fs::create_dir(folder.path().join("bin")).unwrap();
    fs::copy(older_opt(), &program).unwrap();
    std::os::unix::fs::symlink(older_opt().parent().unwrap().with_file_name("lib"), lib).unwrap();
    let server = Server::with(&[&format!("--toolchain=old={}", program.display())]);
    let is_cached = || server.compile(request("cse,auto")).ok().cached;
    assert_eq!([is_cached(), is_cached()], [false, true]);
    fs::File::open(&program).unwrap().set_modified(SystemTime::now()).unwrap();
    assert!(!is_cached());
}

#[test]
fn the_command_line_offers_and_chooses_it() {
    let folder = folder_with(DOUBLE);
    let ran = lowerdeck(folder.path(), &["run", "x.mlir", &offer(), "-p", "cse,auto", "-i", "[4]"]);
    assert!(ran.stdout.contains("hand-over") && ran.stdout.contains("(i32): 8"), "{}", ran.stderr);
    let ran = lowerdeck(folder.path(), &["run", "x.mlir", "--toolchain=old=./nothing"]);
    assert!(ran.status == 2 && ran.stderr.contains("no program `./nothing`"), "{}", ran.stderr);
}
