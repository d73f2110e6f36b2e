//! Speeds and sweeps. Times vary, so these tests look at what was timed.

use super::{answer, post};
use crate::{
    api::eventually,
    server::{Checks, Server, refused, text, typed},
};
use itertools::Itertools;
use lowerdeck_api::study::{ObstacleKind, Offer, Offers, Speed, Sweep, SweepPlan};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};

fn running(kernel: &str, inputs: &[&str]) -> Value {
    json!({"kernel": kernel, "run": {"inputs": typed(inputs), "repeat": 2, "threads": 1}})
}

fn metric(server: &Server, name: &str) -> u64 {
    let all = text(server.get("/metrics"));
    let lines = all.lines().filter(|line| line.starts_with(&format!("lowerdeck_{name}")));
    lines.map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum()
}

#[test]
fn a_traces_speed_is_that_of_its_own_run() {
    let server = Server::start();
    let trace = server.compile(running("less", &["random:256x256", "random:256"]));
    let speed: Speed = answer(post(&server, "speed", json!({"trace": trace.id})));
    assert_eq!(speed.kernel.nanos, trace.run.unwrap().nanos.median);
    assert_eq!([speed.kernel.bytes, speed.copy.bytes], [4 * 65_536 + 4 * 256 + 65_536; 2]);
    assert_eq!((speed.threads, metric(&server, "jobs_total")), (1, 2));

    let small = json!({"request": running("less", &["[1, 2]", "3"])});
    refused(post(&server, "speed", small), 422, "With 2 elements");
    let ranged = json!({"trace": trace.id, "to": 1});
    refused(post(&server, "speed", ranged), 400, "for a plot");
}

#[test]
fn the_offers_take_no_job_and_name_the_tuning_that_the_compiler_picks() {
    let server = Server::start();
    let mut request = running("log", &["[[1, 2], [3, 4]]"]);
    let trace = server.compile(request.clone());
    let offers: Offers = answer(post(&server, "studies", json!({"trace": trace.id})));
    assert_eq!(metric(&server, "jobs_total"), 1);
    assert!(matches!(offers.speed, Offer::Obstacle(it) if it.kind == ObstacleKind::TooSmall));
    assert_eq!(json!(offers.plot), json!({"ready": {"from": 0.0, "to": 10.0}}));
    let larger = json!([{"index": 0, "text": "random:1024x1024 in 1..4"}]);
    assert_eq!(json!(offers.timed_inputs)["ready"], larger);

    let Offer::Ready(SweepPlan { default: Some(default), .. }) = offers.sweep else { panic!() };
    request["tile_size"] = json!([default.tile_size]);
    request["unroll_factors"] = json!([default.unroll]);
    assert_eq!(server.compile(request).ok().last_mlir(), trace.last_mlir());
}

#[test]
fn a_sweep_streams_each_point_and_gives_them_whole() {
    let server = Server::start();
    let body = json!({"request": running("neg", &["[1, 2]"])});
    let streamed = text(post(&server, "sweep/stream", body.clone()));
    let lines: Vec<Sweep> = streamed.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let stages = lines.iter().map(|line| (line.points.len(), line.finished)).collect_vec();
    assert_eq!(stages, (0..=24).map(|done| (done, done == 24)).collect_vec());

    let whole: Sweep = answer(post(&server, "sweep", body));
    assert_eq!((&whole.plan, &whole.obstacle), (&lines[0].plan, &None));
    assert_eq!(whole.plan.enlarged.0[0].text, "random:1048576");
    assert!(whole.points.iter().all(|point| point.rate.bytes == 8 << 20));
    let least = whole.points.iter().map(|point| point.rate.nanos).min();
    assert_eq!(whole.best.map(|best| best.rate.nanos), least);

    let given = json!({"request": {"kernel": "neg", "pipeline": "plain", "run": {"repeat": 1}}});
    refused(post(&server, "sweep/stream", given), 422, "needs `auto`");
}

#[test]
fn hanging_up_ends_a_sweep() {
    let server = Server::with(&["--max-time", "600"]);
    let mut request = running("neg", &["1"]);
    request["run"]["repeat"] = json!(1_000_000);
    let body = post(&server, "sweep/stream", json!({"request": request})).into_body();
    let mut lines = BufReader::new(body.into_reader()).lines();
    assert!(lines.next().unwrap().unwrap().contains("tile_sizes"));
    eventually(|| metric(&server, "jobs_in_flight") == 1);
    drop(lines);
    eventually(|| metric(&server, r#"jobs_total{outcome="abandoned"}"#) == 1);
    assert_eq!((metric(&server, "jobs_in_flight"), metric(&server, "jobs_total")), (0, 3));
}

#[test]
fn a_study_needs_the_token_and_counts_against_the_rate() {
    let server = Server::with(&["--token", "secret", "--rate-limit", "25"]);
    for route in ["studies", "plot", "speed", "sweep", "sweep/stream"] {
        refused(post(&server, route, json!({})), 401, "token");
    }
    assert!((0..20).any(|_| post(&server, "plot", json!({})).status() == 429));
}
