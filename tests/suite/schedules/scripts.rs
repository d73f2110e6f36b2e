//! A transform script's ops as steps, and its sizes.

use super::{matmul, whole_numbers};
use crate::server::{Checks, Server, refused, text};
use itertools::Itertools;
use lowerdeck_api::{Provenance, Trace};
use serde_json::json;

pub const TWO_TILINGS: &str = r#"
transform.named_sequence @__transform_main(%root: !transform.any_op) {
  %band = transform.param.constant 4 -> !transform.param<i64>
  %matmul = transform.structured.match ops{["linalg.matmul"]} in %root
      : (!transform.any_op) -> !transform.any_op
  %rows, %outer = transform.structured.tile_using_for %matmul tile_sizes [%band]
      : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op)
  %tile, %inner = transform.structured.tile_using_for %rows tile_sizes [0, 2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
  transform.yield
}"#;

fn ops(trace: &Trace) -> Vec<(&str, &str, usize)> {
    let steps = trace.ok().steps.iter().filter_map(|it| Some((it, it.script_op.as_deref()?)));
    let loops = |text: &str| text.matches("= scf.for ").count();
    steps
        .map(|(it, op)| {
            (&*it.name, op.rsplit('.').next().unwrap(), loops(it.text.as_deref().unwrap()))
        })
        .collect()
}

#[test]
fn each_op_of_a_script_is_a_step_that_can_be_followed() {
    let (server, source) = (Server::start(), matmul("tensor<8x8xf32>"));
    let inside =
        format!("{source}\nmodule attributes {{transform.with_named_sequence}} {{{TWO_TILINGS}}}");
    for (pass, request) in [
        (
            "apply-rewrites",
            json!({"source": source, "rewrites": {"language": "transform", "text": TWO_TILINGS}}),
        ),
        ("transform-interpreter", json!({"source": inside})),
    ] {
        let trace = server.compile(request);
        let wanted = [
            ("transform.param.constant", "constant", 0),
            ("transform.structured.match", "match", 0),
            ("transform.structured.tile_using_for", "tile_using_for", 1),
            (pass, "tile_using_for", 2),
        ];
        assert_eq!(ops(&trace), wanted);
        assert!(trace.steps.iter().all(|it| !it.text.as_ref().unwrap().contains("pause")));

        let steps = format!("/api/v1/traces/{}/steps", trace.id);
        let found: Provenance =
            serde_json::from_str(&text(server.get(&format!("{steps}/0/provenance?line=3"))))
                .unwrap();
        assert!(
            found.steps[4].ops.contains(&"scf.for".into())
                && found.steps[5].ops.contains(&"linalg.matmul".into())
        );
        assert!(!found.steps.last().unwrap().lines.is_empty());
        refused(server.get(&format!("{steps}/4/candidates")), 422, "between two ops");
    }
}

#[test]
fn a_pipeline_sets_a_scripts_sizes_by_their_names() {
    let server = Server::start();
    let compile = |pipeline: &str| {
        let rewrites = json!({"language": "transform", "text": TWO_TILINGS});
        server.compile(json!({"source": matmul("tensor<8x8xf32>"), "rewrites": rewrites, "pipeline": pipeline}))
    };
    let trace = compile("apply-rewrites{sizes=band:2,tile.1:4}");
    let sizes = trace.ok().steps.iter().flat_map(|it| &it.sizes).map(|it| (&*it.name, it.value));
    assert_eq!(sizes.collect_vec(), [("band", 2), ("tile.1", 4)]);
    assert!(trace.last_mlir().contains("-> tensor<2x4xf32>"));
    compile("apply-rewrites{sizes=bend:2}").fails_with(&["no size `bend`", "`band`"]);
    compile("apply-rewrites{sizes=band:0}").fails_with(&["`band:0` is no size"]);
}

#[test]
fn the_schedule_as_ones_own_gives_the_same_code_and_any_sizes_the_same_answer() {
    let server = Server::start();
    let request =
        json!({"source": matmul("tensor<131x131xf32>"), "run": {"inputs": whole_numbers(131)}});
    let auto = server.compile(request.clone());
    let schedule = auto.steps.iter().find_map(|it| it.schedule.clone()).unwrap();
    let own = |sizes: &str| {
        let mut request = request.clone();
        request["rewrites"] = json!({"language": "transform", "text": schedule.script});
        request["pipeline"] = schedule
            .pipeline
            .replace("apply-rewrites", &format!("apply-rewrites{{sizes={sizes}}}"))
            .into();
        request["run"]["checks"] = false.into();
        server.compile(request)
    };
    assert_eq!(own("").ok().steps.last().unwrap().text, auto.steps.last().unwrap().text);

    let mut random = fastrand::Rng::with_seed(16);
    let names = auto.steps.iter().flat_map(|it| &it.sizes).map(|it| &it.name).collect_vec();
    for _ in 0..12 {
        let mut size = |name: &String| {
            let most = if name.ends_with("rows") || name.ends_with("vectors") { 5 } else { 150 };
            format!("{name}:{}", random.u32(1..=most))
        };
        let sizes = names.iter().map(|name| size(name)).join(",");
        assert_eq!(own(&sizes).outputs(), auto.outputs(), "{sizes}");
    }
}
