use super::{HALF, STENCIL, TILE, ask};
use crate::{
    cli::{folder_with, lowerdeck},
    server::Server,
    toolchains::older_opt,
};
use lowerdeck_api::question::{Comparison, Outcome};
use serde_json::json;

#[test]
fn outputs_times_and_the_first_step_that_differs() {
    let server = Server::start();
    let compare = |a: &str, b: &str| {
        let [request, other] = [a, b].map(|it| json!({"source": STENCIL, "pipeline": it}));
        ask::<Comparison>(&server, "compare", json!({"request": request, "other": other})).answer
    };
    let same = compare("lower-affine,plain", "cse,lower-affine,plain");
    assert_eq!((same.outcome, &same.first_difference), (Outcome::Agree, &None));
    for it in same.times.unwrap() {
        assert!(it.low <= it.median && it.median <= it.high && it.turns >= 2, "{it:?}");
    }
    let tiled = compare("plain", &format!("cse,{TILE},plain"));
    assert_eq!(
        (tiled.outcome, tiled.first_difference.unwrap().steps),
        (Outcome::Differ, [Some(2), Some(3)])
    );
    let short = compare("plain", "cse");
    assert_eq!(
        (short.outcome, short.failures.map(|it| it.is_some())),
        (Outcome::NotRun, [false, true])
    );
}

#[test]
fn the_command_takes_two_sources_pipelines_or_toolchains() {
    let folder = folder_with(HALF);
    let write = |name, text: String| std::fs::write(folder.path().join(name), text).unwrap();
    write("unsigned.mlir", HALF.replace("divsi", "divui").replace("@half", "@other"));
    write("prints.mlir", HALF.replace("  return", "  vector.print %x : i32\n  return"));
    let old = format!("old={}", older_opt().display());
    for (flags, status, words) in [
        (&["unsigned.mlir", "-i", "6"][..], 0, "are the same"),
        (&["unsigned.mlir"], 1, "With --inputs"),
        (&["prints.mlir", "-i", "6"], 1, "outputs differ"),
        (&["--other-toolchain", &old, "-i", "-7"], 0, "times as long as A"),
        (&["--other-pipeline", "cse", "-i", "1"], 2, "B did not run"),
        (&["absent.mlir"], 2, ""),
    ] {
        let ran = lowerdeck(folder.path(), &[&["compare", "x.mlir"], flags].concat());
        assert!(
            ran.status == status && ran.stdout.contains(words),
            "{flags:?}: {}{}",
            ran.stdout,
            ran.stderr
        );
    }
}
