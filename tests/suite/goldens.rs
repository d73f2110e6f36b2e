//! Every kernel, for every pair of types, against TensorFlow's answers.

use crate::server::{Server, repository, text};
use lowerdeck_api::{ElemType, KernelList};
use lowerdeck_card::goldens::{self, Golden};
use serde_json::{Value, json};
use std::collections::BTreeSet;

fn goldens() -> Vec<Golden> {
    goldens::read(&repository().join("tests/goldens")).unwrap()
}

/// `extra` has more fields for each request.
pub fn check_all(chosen: impl Fn(&Golden) -> bool, extra: Value) {
    // A simulation needs no toolkit, and `ptxas` would double the time. `cuda::toolkit` has that.
    let server = Server::prepared(|command, data| {
        if extra["run"]["simulate"] == true {
            command.env("LOWERDECK_CACHE", data);
        }
    });
    let mut goldens = goldens();
    goldens.retain(chosen);
    assert!(!goldens.is_empty());
    let failure =
        |it: &Golden| it.failure(&server.compile(it.request(&extra)), extra["target"] == "gpu");
    assert_none_fails(&goldens, failure);
}

#[track_caller]
pub fn assert_none_fails<T>(cases: &[T], failure: impl Fn(&T) -> Option<String>) {
    let failures: Vec<_> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{} of {}:\n{}", failures.len(), cases.len(), failures.join("\n"));
}

#[test]
fn kernels_of_one_operand() {
    check_all(|golden| golden.inputs.len() == 1, json!({}));
}

#[test]
fn kernels_of_two_operands() {
    check_all(|golden| golden.inputs.len() == 2, json!({}));
}

pub fn is_in_sample(golden: &Golden) -> bool {
    let sample = [
        ("sub", "f32"),
        ("div", "i16"),
        ("less", "bf16"),
        ("bias_add", "ui8"),
        ("tanh", "f32"),
        ("pow", "f64"),
    ];
    sample.contains(&(&golden.template, golden.elem_type.name()))
}

#[test]
fn specialized_for_their_shapes() {
    check_all(is_in_sample, json!({"specialize": true}));
}

/// A pass of the user's is what gives a template a twin.
#[test]
fn with_no_false_alarm_from_their_checks() {
    check_all(is_in_sample, json!({"pipeline": "cse,auto"}));
}

#[test]
fn in_tiny_tiles() {
    check_all(is_in_sample, json!({"tile_size": [5], "unroll_factors": [1], "opt_level": 0}));
}

#[test]
#[cfg(target_arch = "x86_64")]
fn on_the_oldest_cpu() {
    let has_halves =
        |golden: &Golden| golden.template == "mul" && golden.elem_type == ElemType::F16;
    check_all(|golden| is_in_sample(golden) || has_halves(golden), json!({"cpu": "x86-64"}));
}

#[test]
fn the_catalog_has_the_goldens_types() {
    let list: KernelList =
        serde_json::from_str(&text(Server::start().get("/api/v1/kernels"))).unwrap();
    let offered = list.kernels.iter().flat_map(|kernel| {
        kernel.types.iter().map(|pair| (kernel.name.clone(), pair.elem_type, pair.output_type))
    });
    let known =
        goldens().into_iter().map(|golden| (golden.template, golden.elem_type, golden.output_type));
    let offered: BTreeSet<_> = offered.collect();
    assert_eq!(offered, known.collect());
    assert_eq!((list.kernels.len(), offered.len()), (69, 695));
}
