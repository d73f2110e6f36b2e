//! Checked runs. Each program in `tests/checks` has a `// run:` line for each list of inputs. If a
//! line of it says `// stops: WORDS`, each run but those that end in `passes` must stop there.

use crate::server::{Checks, Server, files, repository, typed};
use lowerdeck_api::{Status, Trace};
use serde_json::{Value, json};
use std::fs;

/// A call that takes a while gets an optimized twin. No line moves.
fn slowed(source: &str) -> String {
    let pause = "%us = llvm.mlir.constant(3000 : i32) : i32 llvm.call @usleep(%us) : (i32) -> ()";
    let slow = |line: &str| match line.contains("func @main(") {
        true => format!("{line} {pause}\n"),
        false => format!("{line}\n"),
    };
    source.lines().map(slow).collect::<String>() + "llvm.func @usleep(i32)\n"
}

fn miss(trace: &Trace, stop: Option<(usize, &str)>) -> bool {
    let Some((line, words)) = stop else {
        return !trace.diagnostics.is_empty() || !trace.run.as_ref().is_some_and(|run| run.checked);
    };
    let said = |it: &lowerdeck_api::Diagnostic| it.line == Some(line) && it.message.contains(words);
    trace.status != Status::Error
        || !trace.diagnostics.iter().any(said)
        || trace.run.as_ref().is_none_or(|run| !run.outputs.is_empty() || run.checked)
}

#[test]
fn a_program_that_goes_wrong_says_so_at_its_line() {
    let (server, mut misses) = (Server::start(), Vec::new());
    for path in files(&repository().join("tests/checks"), "mlir") {
        for source in fs::read_to_string(&path).unwrap().split("// -----\n") {
            let stop = (1..)
                .zip(source.lines())
                .find_map(|(number, line)| Some((number, line.split_once("// stops: ")?.1)));
            let runs: Vec<_> = source.lines().filter_map(|it| it.strip_prefix("// run:")).collect();
            assert!(!runs.is_empty(), "{source}");
            let own = server.compile(json!({"source": source})).ok().pipeline.clone();
            for (source, pipeline) in [(source, "auto"), (source, &own), (&slowed(source), "plain")]
            {
                for run in &runs {
                    let (inputs, stop) =
                        run.strip_suffix("passes").map_or((*run, stop), |it| (it, None));
                    let inputs: Vec<_> =
                        inputs.split(';').map(str::trim).filter(|it| !it.is_empty()).collect();
                    let run =
                        json!({"inputs": typed(&inputs), "simulate": source.contains("gpu.")});
                    let trace =
                        server.compile(json!({"source": source, "pipeline": pipeline, "run": run}));
                    if miss(&trace, stop) {
                        let said = json!(trace.diagnostics);
                        misses
                            .push(format!("{pipeline:.20} on {inputs:?} said {said} of\n{source}"));
                    }
                }
            }
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

const SUM: &str = "func.func @main(%a: memref<8xi32>, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%s = %zero) -> i32 {
    %v = memref.load %a[%i] : memref<8xi32>
    vector.print %v : i32
    %t = arith.addi %s, %v : i32
    scf.yield %t : i32
  }
  return %r : i32
}";

fn sum(server: &Server, count: &str, mut run: Value) -> Trace {
    run["inputs"] = json!(typed(&["iota", count]));
    server.compile(json!({"source": SUM, "run": run}))
}

#[test]
fn checks_change_no_step_and_no_result() {
    let server = Server::start();
    let [on, off] = [true, false].map(|it| sum(&server, "3", json!({"checks": it, "repeat": 5})));
    assert_eq!((&on.steps, on.outputs(), on.stdout()), (&off.steps, off.outputs(), "0\n1\n2\n"));
    assert!(!on.steps.iter().any(|step| step.text.as_ref().unwrap().contains("lowerdeck.")));
    assert_eq!([on, off].map(|trace| trace.run.unwrap().checked), [true, false]);
}

#[test]
fn nothing_that_came_after_a_fault_is_shown() {
    let server = Server::start();
    let stopped = sum(&server, "9", json!({}));
    assert_eq!(stopped.fails_with(&["index 8 of 8"]).stdout(), "0\n1\n2\n3\n4\n5\n6\n7\n");
    assert_eq!(sum(&server, "9", json!({"checks": false})).ok().stdout().lines().count(), 9);
}

#[test]
fn a_fault_that_a_given_pipeline_brings_in_is_found() {
    // Too few of the tensor's rows are left for the last tile's vector.
    let source = "module attributes {transform.with_named_sequence} {
      func.func @main(%a: tensor<?xf32>) -> tensor<?xf32> {
        %r = linalg.add ins(%a, %a : tensor<?xf32>, tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>
        return %r : tensor<?xf32>
      }
      transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
        %op = transform.structured.match ops{[\"linalg.add\"]} in %root : (!transform.any_op) -> !transform.any_op
        transform.structured.vectorize %op vector_sizes [8] {assume_dynamic_dims_match_vec_sizes} : !transform.any_op
        transform.yield
      }
    }";
    let server = Server::start();
    assert!(server.run(source, &["ones:8"]).ok().run.as_ref().unwrap().checked);
    server.run(source, &["ones:5"]).fails_with(&["out of bounds", "0 to 7 of 5"]);
}

#[test]
fn kernels_that_auto_makes_are_checked_as_their_loops() {
    let source = "func.func @main(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {
      %r = arith.divsi %a, %b : tensor<?xi32>
      return %r : tensor<?xi32>
    }";
    let server = Server::start();
    let run = |inputs: &[&str]| {
        let run = json!({"inputs": typed(inputs), "simulate": true});
        server.compile(json!({"source": source, "target": "gpu", "run": run}))
    };
    assert_eq!(run(&["[6, 8]", "[3, 2]"]).outputs(), ["i32 [2] [2,4]"]);
    assert_eq!(run(&["[6, 8]", "[3, 0]"]).fails_with(&["8 by 0"]).place().0, 2);
    run(&["[6, 8]", "[3, 2, 1]"]).fails_with(&["sizes that disagree"]);
}

/// Writes the first few elements of a strided view, and divides one of them, shifted or not.
const ANYTHING: &str = "!view = memref<?xi16, strided<[?], offset: ?>>
func.func @main(%first: index, %size: index, %step: index, %written: index, %at: index,
                %by: i16, %is_shifted: i1, %divisor: i16) -> i16 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %all = memref.alloc() : memref<12xi16>
  %view = memref.subview %all[%first] [%size] [%step] : memref<12xi16> to !view
  scf.for %i = %c0 to %written step %c1 {
    %value = arith.index_cast %i : index to i16
    memref.store %value, %view[%i] : !view
  }
  %read = memref.load %view[%at] : !view
  %shifted = arith.shli %read, %by : i16
  %chosen = arith.select %is_shifted, %shifted, %read : i16
  %result = arith.divui %chosen, %divisor : i16
  return %result : i16
}";

#[test]
fn the_first_fault_is_the_one_that_a_reader_would_find() {
    let (server, mut random) = (Server::start(), fastrand::Rng::with_seed(7));
    let mut seen = std::collections::BTreeSet::new();
    for source in [
        ANYTHING.to_owned(),
        slowed(&ANYTHING.replace(",\n     ", ", /* */")).replace("/* */", "\n"),
    ] {
        for _ in 0..100 {
            let (first, size, step) = (random.i64(0..6), random.i64(1..5), random.i64(1..4));
            let (written, at) = (
                random.i64(0..=size * 2).min(size + random.i64(0..8) / 7),
                random.i64(-1..=size * 4) / 3,
            );
            let (by, is_shifted, divisor) = (random.i64(0..24), random.bool(), random.i64(0..8));
            let expected = match () {
                () if first + (size - 1) * step >= 12 => Err(7),
                () if written > size => Err(10),
                () if !(0..size).contains(&at) => Err(12),
                () if divisor == 0 => Err(15),
                () if at >= written => Err(12),
                () if is_shifted && by >= 16 => Err(13),
                () => Ok(((at << if is_shifted { by } else { 0 }) as u16 / divisor as u16) as i16),
            };
            let inputs = [first, size, step, written, at, by, is_shifted.into(), divisor];
            let trace =
                server.run(&source, &inputs.map(|it| it.to_string()).each_ref().map(|it| &**it));
            match expected {
                Ok(value) => {
                    assert_eq!(trace.outputs(), [format!("i16 [] [{value}]")], "{inputs:?}")
                }
                Err(line) => assert_eq!(trace.fails_with(&[]).place().0, line, "{inputs:?}"),
            }
            seen.insert(expected.err());
        }
    }
    assert_eq!(seen.len(), 6, "{seen:?}");
}
