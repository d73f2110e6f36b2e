//! The file tests in tests/passes. A file's header says what to do with it:
//!
//! - `// pipeline: a, b` runs those passes, and LLVM's FileCheck then reads the last MLIR step;
//! - `// error: text` is a message that the pipeline must fail with instead;
//! - `// run: [1, 2]; 3 -> [4, 5]` lowers the passes' result the rest of the way and calls it.
//!
//! `$CASE` narrows them to the files whose name holds it.

use crate::server::{Checks, Server, files, llvm_tool, repository, typed};
use serde_json::json;
use std::{fs, io::Write, path::Path, process::Stdio};

fn directives<'a>(source: &'a str, name: &str) -> impl Iterator<Item = &'a str> {
    let prefix = format!("// {name}: ");
    source.lines().filter_map(move |line| line.strip_prefix(&prefix))
}

fn check(server: &Server, path: &Path) {
    println!("checking {}", path.display());
    let source = fs::read_to_string(path).unwrap();
    let pipeline = itertools::join(directives(&source, "pipeline"), ",");
    let trace = server.compile(json!({"source": source, "pipeline": pipeline, "until": "mlir"}));
    if let Some(message) = directives(&source, "error").next() {
        trace.fails_with(&[message]);
        return;
    }
    let result = trace.ok().last_mlir();
    let mut file_check = llvm_tool("FileCheck").arg(path).stdin(Stdio::piped()).spawn().unwrap();
    file_check.stdin.take().unwrap().write_all(result.as_bytes()).unwrap();
    assert!(file_check.wait().unwrap().success(), "{result}");

    for run in directives(&source, "run") {
        let (inputs, outputs) = run.split_once(" -> ").unwrap();
        let trace = server.run(result, &inputs.split(';').collect::<Vec<_>>());
        let got = &trace.ok().run.as_ref().unwrap().outputs;
        let wanted = typed(&outputs.split(';').collect::<Vec<_>>());
        let got: Vec<_> =
            got.iter().map(|tensor| (Some(tensor.shape.clone()), tensor.data.clone())).collect();
        assert_eq!(
            got,
            wanted.into_iter().map(|tensor| (tensor.shape, tensor.data)).collect::<Vec<_>>()
        );
    }
}

#[test]
fn file_tests() {
    let server = Server::start();
    let chosen = std::env::var("CASE").unwrap_or_default();
    let mut files = files(&repository().join("tests/passes"), "mlir");
    files.retain(|path| path.file_name().unwrap().to_string_lossy().contains(&chosen));
    assert!(!files.is_empty(), "no file's name holds `{chosen}`");
    files.iter().for_each(|path| check(&server, path));
}
