use super::{HALF, SHIFT, STENCIL, TILE, ask, pdll};
use crate::{
    cli::{folder_with, lowerdeck},
    inquiries::get,
    server::{Server, refused, text, typed},
    toolchains,
};
use lowerdeck_api::{
    Kind,
    link::{Link, LinkAddress},
    question::{Answer, Bisection, Line},
};
use serde_json::{Value, json};

fn bisect(server: &Server, request: Value) -> Bisection {
    ask(server, "bisect", json!({"request": request})).answer
}

fn culprit(found: &Bisection) -> Option<&str> {
    found.changed_by.as_ref().map(|it| &*it.name)
}

#[test]
fn a_stencil_that_must_not_be_tiled() {
    let server = Server::with(&[&toolchains::offer()]);
    for toolchain in ["builtin", "old"] {
        let pipeline = format!("cse,{TILE},lower-affine");
        let found = bisect(
            &server,
            json!({"source": STENCIL, "pipeline": pipeline, "toolchain": toolchain}),
        );
        assert_eq!(
            (culprit(&found), found.changed_by.as_ref().unwrap().step),
            (Some("affine-loop-tile"), 3)
        );
        assert!(found.diff.contains("+    affine.for %arg1 = 1 to 16 step 4 {"), "{}", found.diff);
        // Row 2 is the first to read a row of the next tile, in column 3.
        let tally = found.agreement.unwrap().findings.remove(0).tally.unwrap();
        assert_eq!((tally.first.unwrap().index, tally.next.len()), (vec![2, 3], 5));
    }
}

#[test]
fn a_wrong_pattern_is_found_wherever_it_stands() {
    let (server, mut random) = (Server::start(), fastrand::Rng::with_seed(18));
    let harmless = ["cse", "canonicalize", "sccp", "symbol-dce", "int-range-optimizations"];
    for _ in 0..4 {
        let mut passes: Vec<_> =
            (0..random.usize(1..5)).map(|_| harmless[random.usize(..5)]).collect();
        let at = random.usize(..=passes.len());
        passes.insert(at, "apply-rewrites");
        let found = bisect(
            &server,
            json!({"source": HALF, "pipeline": passes.join(","), "rewrites": pdll(SHIFT)}),
        );
        assert_eq!(found.changed_by.unwrap().step, at + 2, "{passes:?}");
        let x = found.inputs[0].data.as_ref().unwrap().get(0).unwrap().as_int().unwrap();
        assert!(x < 0 && x % 2 != 0, "{x}");
    }
    let given =
        |x| json!({"source": HALF, "rewrites": pdll(SHIFT), "run": {"inputs": typed(&[x])}});
    assert_eq!(culprit(&bisect(&server, given("7"))), None);
    assert_eq!(culprit(&bisect(&server, given("-7"))), Some("apply-rewrites"));
}

#[test]
fn edge_values_show_what_ordinary_ones_do_not() {
    let source = "func.func @f(%x: f32) -> f32 { %r = arith.subf %x, %x : f32  return %r : f32 }";
    let zero = r#"Pattern {
      let root = op<arith.subf>(x: Value, x) -> (t: Type);
      replace root with op<arith.constant> {value = attr<"0.0 : f32">} -> (t);
    }"#;
    let found = bisect(&Server::start(), json!({"source": source, "rewrites": pdll(zero)}));
    assert_eq!(culprit(&found), Some("apply-rewrites"));
    assert!(found.inputs[0].data.as_ref().unwrap().get(0).unwrap().as_complex().0.is_infinite());
}

#[test]
fn rounding_is_no_change() {
    let source = "func.func @f(%x: f32) -> f32 {
      %c = arith.constant 10.0 : f32
      %r = arith.divf %x, %c : f32
      return %r : f32
    }";
    let tenth = r#"Pattern {
      let root = op<arith.divf>(x: Value, c: Value) -> (t: Type);
      replace root with op<arith.mulf>(x, op<arith.constant> {value = attr<"0.1 : f32">} -> (t));
    }"#;
    let request =
        json!({"source": source, "rewrites": pdll(tenth), "run": {"inputs": typed(&["9"])}});
    let server = Server::start();
    let found = bisect(&server, request.clone());
    assert_eq!(
        (culprit(&found), &*found.rounded_by.as_ref().unwrap().name),
        (None, "apply-rewrites")
    );
    let exact =
        ask::<Bisection>(&server, "bisect", json!({"request": request, "rtol": 0, "atol": 0}));
    assert_eq!(culprit(&exact.answer), Some("apply-rewrites"));
}

#[test]
fn a_pass_after_which_the_run_fails() {
    let source = "func.func @f(%m: memref<?xi32>, %i: index) -> i32 {
      %far = arith.constant 1 : index
      %at = arith.subi %i, %far : index
      %x = memref.load %m[%at] : memref<?xi32>
      return %x : i32
    }";
    let add = "Pattern => replace op<arith.subi>(a: Value, b: Value) with op<arith.addi>(a, b);";
    let run = json!({"inputs": typed(&["[11, 22, 33]", "3"])});
    let found =
        bisect(&Server::start(), json!({"source": source, "rewrites": pdll(add), "run": run}));
    assert_eq!((culprit(&found), &found.agreement), (Some("apply-rewrites"), &None));
    assert_eq!(found.failure.unwrap().kind, Kind::CheckFailed);
}

#[test]
fn a_pass_inside_a_named_pipeline_is_a_step_of_its_own() {
    let source = "func.func @f(%x: memref<4xf32>) -> f32 {
      %c = arith.constant 1 : index
      %m = memref.alloc() : memref<4xf32>
      memref.copy %x, %m : memref<4xf32> to memref<4xf32>
      %r = memref.load %m[%c] : memref<4xf32>
      return %r : f32
    }";
    let (server, request) = (
        Server::start(),
        json!({"source": source, "pipeline": "cse,buffer-deallocation-pipeline"}),
    );
    let found = bisect(&server, request.clone());
    assert_eq!((culprit(&found), found.skipped.len()), (None, 0));
    let trace = server.compile(request);
    for step in 2..trace.steps.len() {
        let passes = lowerdeck_api::Trace::pipeline_of(&trace.passes_through(step));
        let again = server.compile(json!({"source": source, "pipeline": passes}));
        assert_eq!(again.steps.last().unwrap().text, trace.steps[step].text, "{passes}");
    }
}

#[test]
fn it_streams_its_headway_and_its_answer_can_be_shared() {
    let server = Server::start();
    let question = json!({"request": {"source": STENCIL, "pipeline": TILE}}).to_string();
    let body = text(server.post("/api/v1/bisect/stream", &question));
    let mut lines: Vec<Line<Bisection>> =
        body.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let Some(Line::Done(done)) = lines.pop() else { panic!("{body}") };
    assert!(matches!(&lines[..], [.., Line::Headway(it)] if it.doing == "affine-loop-tile"));

    let made = text(server.post("/api/v1/links", &json!({"trace": done.trace}).to_string()));
    let link: Link =
        get(&server, &format!("links/{}", serde_json::from_str::<LinkAddress>(&made).unwrap().id));
    let stored: Answer = serde_json::from_value(link.trace.answer.unwrap()).unwrap();
    assert_eq!(stored, Answer::Bisect(done.answer.into()));

    let broken = json!({"request": {"source": "func.func @f("}}).to_string();
    refused(server.post("/api/v1/bisect", &broken), 422, "expected");
    assert!(text(server.post("/api/v1/bisect/stream", &broken)).contains(r#"{"error":"#));
}

#[test]
fn the_command_gives_its_answer_as_a_status() {
    let folder = folder_with(STENCIL);
    let ask = |pipeline| lowerdeck(folder.path(), &["bisect", "x.mlir", "-p", pipeline, "--json"]);
    let changed_by =
        |stdout: &str| serde_json::from_str::<Value>(stdout).unwrap().get("changed_by").cloned();
    let (wrong, right) = (ask(TILE), ask("lower-affine"));
    assert_eq!(
        (wrong.status, changed_by(&wrong.stdout)),
        (1, Some(json!({"step": 2, "name": "affine-loop-tile"})))
    );
    assert_eq!((right.status, changed_by(&right.stdout)), (0, Some(Value::Null)));
    assert_eq!(ask("no-such-pass").status, 2);
}
