//! Rates, the roofline, profiles and `tune`.

use super::{matmul, scripts::TWO_TILINGS};
use crate::server::{Checks, Server, binary, refused, text, typed};
use itertools::Itertools;
use lowerdeck_api::{Roofline, tune::Tune};
use serde_json::json;

#[test]
fn operations_are_counted_from_the_source() {
    let server = Server::start();
    let loops = "func.func private @step(%x: vector<4xf64>) -> vector<4xf64> {
          %y = vector.fma %x, %x, %x : vector<4xf64>
          return %y : vector<4xf64>
        }
        func.func @main(%x: vector<4xf64>, %n: index) -> vector<4xf64> {
          %one = arith.constant 1 : index
          %three = arith.constant 3 : index
          %y = scf.for %i = %one to %n step %three iter_args(%z = %x) -> vector<4xf64> {
            %next = func.call @step(%z) : (vector<4xf64>) -> vector<4xf64>
            scf.yield %next : vector<4xf64>
          }
          return %y : vector<4xf64>
        }";
    let open_ended = "func.func @main(%x: f32) -> f32 {
          %y = scf.while (%z = %x) : (f32) -> f32 {
            %square = arith.mulf %z, %z : f32
            %again = arith.cmpf olt, %square, %z : f32
            scf.condition(%again) %square : f32
          } do {
          ^bb0(%z: f32):
            scf.yield %z : f32
          }
          return %y : f32
        }";
    let dynamic = matmul("tensor<?x?xf32>");
    let cases = [
        (&*dynamic, &["ones:3x5", "ones:5x7", "ones:3x7"][..], Some(210), 4 * (15 + 35 + 21 + 21)),
        (loops, &["zeros", "11"], Some(4 * 8), 32 + 8 + 32),
        (open_ended, &["2"], None, 8),
    ];
    for (source, inputs, flops, bytes) in cases {
        let run = server.run(source, inputs).ok().run.clone().unwrap();
        let work = run.work.unwrap();
        assert_eq!((work.flops, work.bytes), (flops, bytes));
        assert_eq!(work.gigaflops, flops.map(|it| it as f64 / run.nanos.median as f64));
    }
    let sum = json!({"kernel": "add_v2", "run": {"inputs": typed(&["ones:4x1", "ones:6"])}});
    assert_eq!(server.compile(sum).run.unwrap().work.unwrap().flops, Some(24));
}

#[test]
fn the_roofline_is_measured_once() {
    let server = Server::start();
    let [first, second] = [(); 2].map(|()| text(server.get("/api/v1/roofline")));
    let Roofline { threads, flops_per_second, bandwidths } = serde_json::from_str(&first).unwrap();
    assert!(threads > 0 && flops_per_second.f32 > 0.0 && flops_per_second.f64 > 0.0);
    assert!(bandwidths.iter().map(|it| it.bytes).is_sorted() && bandwidths.len() == 3);
    assert_eq!(first, second);
}

#[test]
fn a_profile_finds_the_matmuls_line_and_its_loop() {
    let server = Server::start();
    let run = json!({"inputs": typed(&["random"; 3]), "profile": true, "threads": 1});
    let trace = server.compile(json!({"source": matmul("tensor<384x384xf32>"), "run": run}));
    let profile = trace.ok().run.clone().unwrap().profile.unwrap();
    let placed: f64 = profile.assembly.iter().map(|it| it.share).sum();
    assert!((placed + profile.elsewhere - 1.0).abs() < 1e-9 && profile.offsets.is_empty());
    assert_eq!(profile.source.iter().max_by(|x, y| x.share.total_cmp(&y.share)).unwrap().line, 3);

    let (hot, assembly) =
        (profile.hottest_loop.unwrap(), trace.text_after("emit-assembly").lines().collect_vec());
    let code = &assembly[hot.first_line - 1..hot.last_line];
    assert!(code[0].starts_with(".LBB") && code.iter().any(|it| it.contains("ps\t")), "{code:?}");
    assert!(hot.cycles > Some(1.0), "{}", hot.bottleneck);

    let run = json!({"inputs": typed(&["ones:4"]), "profile": true, "simulate": true});
    server
        .compile(json!({"kernel": "neg", "target": "gpu", "run": run}))
        .fails_with(&["samples a CPU's code"]);
}

#[test]
fn tune_gives_a_pipeline_that_run_takes() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("f.mlir"), matmul("tensor<8x8xf32>")).unwrap();
    std::fs::write(folder.path().join("s.mlir"), TWO_TILINGS).unwrap();
    let lowerdeck = |command: &str, more: &[&str]| {
        let arguments = [command, "f.mlir", "--rewrites", "s.mlir"];
        let ran = binary().current_dir(&folder).args(arguments).args(more).output().unwrap();
        let [out, said] = [ran.stdout, ran.stderr].map(|it| String::from_utf8(it).unwrap());
        assert!(ran.status.success(), "{said}");
        (out, said)
    };
    let (pipeline, said) = lowerdeck("tune", &[]);
    assert!(pipeline.starts_with("apply-rewrites") && pipeline.ends_with(",auto\n"), "{pipeline}");
    assert!(said.contains("band = ") && said.contains("tile.1 = "), "{said}");
    assert!(
        lowerdeck("run", &["-p", &pipeline, "-iones", "-iones", "-iones"]).0.contains("[[9.0, 9.0")
    );
}

#[test]
fn a_try_that_changes_the_answer_does_not_count() {
    // The script writes its size into the program.
    let source = "func.func @main() -> i64 {
          %number = arith.constant 4 : i64
          return %number : i64
        }";
    let text = r#"transform.named_sequence @__transform_main(%root: !transform.any_op) {
          %size = transform.tune.knob<"size"> = 4 : i64 from options = [4, 8] -> !transform.param<i64>
          %op = transform.structured.match ops{["arith.constant"]} in %root
              : (!transform.any_op) -> !transform.any_op
          transform.annotate %op "value" = %size : !transform.any_op, !transform.param<i64>
          transform.yield
        }"#;
    let server = Server::start();
    let request =
        json!({"request": {"source": source, "rewrites": {"language": "transform", "text": text}}});
    let lines = crate::server::text(server.post("/api/v1/tune/stream", &request.to_string()));
    let stages: Vec<Tune> = lines.lines().map(|it| serde_json::from_str(it).expect(it)).collect();
    let [first, last] = &stages[..] else { panic!("{lines}") };
    assert!((first.tries.len(), first.planned) == (1, 2) && last.finished && last.best == 0);
    assert!(last.tries[1].nanos.is_none() && last.tries[1].fault.as_ref().unwrap().contains('8'));

    let unscripted = json!({"request": {"source": source}}).to_string();
    refused(server.post("/api/v1/tune", &unscripted), 422, "No transform script");
}
