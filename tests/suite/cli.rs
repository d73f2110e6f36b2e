//! `lowerdeck run`

use crate::server::{Checks, binary};
use lowerdeck_api::Trace;
use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
};

pub const SQUARE: &str = "func.func @main() -> i32 {
  %0 = arith.constant 7 : i32
  %1 = arith.muli %0, %0 : i32
  vector.print %0 : i32
  return %1 : i32
}
";

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs in `folder`, with its `x.mlir`, if any, as standard input.
pub fn lowerdeck(folder: &Path, arguments: &[&str]) -> Ran {
    let stdin = fs::File::open(folder.join("x.mlir")).map_or(Stdio::null(), Stdio::from);
    run(binary().current_dir(folder).args(arguments).stdin(stdin))
}

pub fn run(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code().unwrap(), stdout, stderr }
}

pub fn folder_with(source: impl AsRef<[u8]>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("x.mlir"), source).unwrap();
    folder
}

#[test]
fn prints_passes_and_outputs() {
    let utf16: Vec<_> =
        format!("\u{feff}{SQUARE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, file) in [(SQUARE.as_bytes(), "-"), (&utf16, "x.mlir")] {
        let ran = lowerdeck(folder_with(bytes).path(), &["run", file]);
        assert_eq!((ran.status, &*ran.stderr), (0, ""));
        assert!(
            ran.stdout
                .lines()
                .any(|line| line.contains("convert-arith-to-llvm") && line.contains(" ms"))
        );
        assert!(ran.stdout.contains("\n7\noutput 1 (i32): 49\n"), "{}", ran.stdout);
        assert!(ran.stdout.lines().last().unwrap().starts_with("time: "), "{}", ran.stdout);
    }
}

#[test]
fn prints_after_a_pass_and_dumps_every_step() {
    let folder = folder_with(SQUARE);
    let flags = [
        "run",
        "x.mlir",
        "--pipeline",
        "--canonicalize --cse",
        "--print-after",
        "canonicalize",
        "--dump",
        "steps",
    ];
    let ran = lowerdeck(folder.path(), &flags);
    assert!(ran.stdout.starts_with("module {") && ran.stdout.contains("arith.constant 49"));
    let steps = crate::server::files(&folder.path().join("steps"), "mlir");
    let names: Vec<_> = steps.iter().map(|path| path.file_name().unwrap()).collect();
    let numbered = ["00-source.mlir", "01-parse.mlir", "02-canonicalize.mlir", "03-cse.mlir"];
    assert_eq!(names, [&numbered[..], &["reproducer.mlir"]].concat());
    assert_eq!(fs::read_to_string(&steps[2]).unwrap(), ran.stdout);

    let unknown = lowerdeck(folder.path(), &["run", "x.mlir", "--print-after", "sccp"]);
    assert!(unknown.status == 1 && unknown.stderr.contains("no step is named `sccp`"));
}

#[test]
fn json_is_the_trace() {
    let flags =
        ["run", "--kernel", "sub", "--elem-type", "i8", "-i", "[[1], [2]]", "-i", "-3", "--json"];
    let trace: Trace =
        serde_json::from_str(&lowerdeck(folder_with("").path(), &flags).stdout).unwrap();
    assert_eq!(trace.outputs(), ["i8 [2,1] [4,5]"]);
}

#[test]
fn errors_have_a_place_and_status_1() {
    let folder = folder_with(SQUARE.replace("%0, %0", "%0, %9"));
    let ran = lowerdeck(folder.path(), &["run", "x.mlir"]);
    assert!(
        ran.status == 1 && ran.stderr.starts_with("x.mlir:3:23: error: use of undeclared"),
        "{}",
        ran.stderr
    );
    let missing = lowerdeck(folder.path(), &["run", "y.mlir"]);
    assert!(missing.status == 1 && missing.stderr.contains("cannot read y.mlir"));
}

#[test]
fn a_programs_output_cannot_steer_the_terminal() {
    let folder = folder_with("func.func @main() {\n vector.print str \"\\1B[2J\"\n return }");
    let stdout = lowerdeck(folder.path(), &["run", "x.mlir"]).stdout;
    assert!(stdout.contains("\\u{1b}[2J") && !stdout.contains('\x1b'));
}

#[test]
fn a_message_names_flags_and_spells_out_what_would_steer_a_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a\x1b[2J.mlir");
    std::fs::write(&file, "func.func private @f(tensor<*xelem_type>)").unwrap();
    let said = |arguments: &[&str]| {
        run(binary().env("CLICOLOR_FORCE", "1").arg("run").arg(&file).args(arguments)).stderr
    };
    assert!(said(&[]).contains("`--elem-type`") && said(&[]).contains("a\\u{1b}[2J.mlir"));
    for arguments in [&["-i", "\x1b[2J"], &["-i", "\x1b[2J.npy"], &["--target", "\x1b[2J"]] {
        assert!(
            said(arguments).contains("error") && !said(arguments).contains('\x1b'),
            "{arguments:?}"
        );
    }
}
