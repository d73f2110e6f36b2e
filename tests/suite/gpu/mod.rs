//! Kernels for a GPU, compiled to PTX and run in the simulation.

mod compiling;
mod mapping;
mod math;
mod programs;
mod schedules;
mod simulator;
mod views;

use crate::{
    goldens::{check_all, is_in_sample},
    server::{Server, typed},
};
use lowerdeck_api::Trace;
use lowerdeck_card::goldens::Golden;
use serde_json::{Value, json};

/// Compiles a request for the GPU, and simulates it on inputs as people type them.
fn simulate(server: &Server, mut request: Value, inputs: &[&str]) -> Trace {
    request["target"] = "gpu".into();
    request["run"] = json!({"inputs": typed(inputs), "simulate": true});
    server.compile(request)
}

fn simulated(mut request: Value) -> Value {
    request["target"] = "gpu".into();
    request["run"] = json!({"simulate": true});
    request
}

#[test]
fn goldens_of_one_operand() {
    check_all(|golden| golden.inputs.len() == 1, simulated(json!({})));
}

#[test]
fn goldens_of_two_operands() {
    check_all(|golden| golden.inputs.len() == 2, simulated(json!({})));
}

#[test]
fn goldens_in_other_tiles() {
    for options in [
        json!({"tile_size": [3], "unroll_factors": [6], "opt_level": 0}),
        json!({"tile_size": [2, 4], "unroll_factors": [1], "gpu_arch": "sm_90"}),
    ] {
        check_all(is_in_sample, simulated(options));
    }
    // Code that is only for scalars has no loop to make a kernel of.
    let has_a_loop = |golden: &Golden| is_in_sample(golden) && golden.case != "rank0";
    check_all(has_a_loop, simulated(json!({"specialize": true})));
}
