//! A trace as an `mlir-opt` command, and its times beside another's.

use super::answer;
use crate::{
    cli::{SQUARE, folder_with, lowerdeck, run},
    server::{Checks, Server},
};
use lowerdeck_api::{OptCommand, Times};
use serde_json::{Value, json};
use std::{fs, path::Path, process::Command};

fn command(server: &Server, request: Value) -> OptCommand {
    answer(server.get(&format!("/api/v1/traces/{}/command", server.compile(request).id)))
}

#[test]
fn the_command_makes_the_same_ir() {
    let source = format!("{SQUARE}\"my.op\"() : () -> ()\n");
    let pipeline = "// RUN: mlir-opt %s -allow-unregistered-dialect --mlir-print-op-generic \\
        // RUN: -p \"builtin.module(canonicalize{disable-patterns='a b'})\" | FileCheck %s";
    let (server, request) = (Server::start(), json!({"source": source, "pipeline": pipeline}));
    let OptCommand { text, caveats, flags } = command(&server, request.clone());
    assert!(caveats.is_empty() && flags.allow_unregistered && flags.print.generic);

    let folder = folder_with(&source);
    fs::write(folder.path().join("input.mlir"), &source).unwrap();
    let tools = Path::new(env!("MLIR_SYS_220_PREFIX")).join("bin");
    let ran =
        run(Command::new("/bin/sh").args(["-c", &text]).env("PATH", tools).current_dir(&folder));
    assert_eq!(ran.stdout.trim(), server.compile(request).last_mlir().trim(), "{}", ran.stderr);

    let printed = lowerdeck(folder.path(), &["run", "x.mlir", "-p", pipeline, "--print-command"]);
    assert_eq!(printed.stdout.trim(), text);
}

#[test]
fn it_says_what_mlir_opt_lacks() {
    let caveats = command(&Server::start(), json!({"kernel": "abs"})).caveats.join("\n");
    assert!(caveats.contains("kernel-fuse") && caveats.contains("no templates"), "{caveats}");
}

#[test]
fn times_stand_side_by_side() {
    let server = Server::start();
    let [a, b] = ["auto", "symbol-dce,auto"]
        .map(|it| server.compile(json!({"source": SQUARE, "pipeline": it, "run": {}})));
    let times: Times = answer(server.get(&format!("/api/v1/traces/{}/times?with={}", a.id, b.id)));
    let totals = [&a, &b].map(|it| it.steps.iter().map(|step| step.micros).sum::<u64>());
    assert_eq!(times.total_micros, totals);
    assert!(times.passes.iter().any(|it| it.name == "symbol-dce" && it.micros[1].is_some()));
    let [a, b] = [a, b].map(|it| it.run.unwrap().nanos.median.max(1) as f64);
    assert_eq!(times.run_ratio, Some(b / a));
}
