//! Long sums of floats.

use crate::server::{Checks, Server, typed};
use itertools::Itertools;
use serde_json::json;

/// Sums `axes` of a tensor that has `%x` in each element.
fn sum(dtype: &str, shape: &[u64], axes: &[usize]) -> String {
    let sizes = |kept: bool| {
        let sizes = shape.iter().enumerate().filter(|(at, _)| !kept || !axes.contains(at));
        sizes.map(|(_, size)| format!("{size}x")).join("")
    };
    format!(
        "!all = tensor<{}{dtype}>
        !sums = tensor<{}{dtype}>
        func.func @main(%x: !all) -> !sums {{
          %zeros = arith.constant dense<0.0> : !sums
          %sums = linalg.reduce {{ arith.addf }} ins(%x : !all) outs(%zeros : !sums) dimensions = {axes:?}
          return %sums : !sums
        }}",
        sizes(false),
        sizes(true)
    )
}

#[test]
fn equal_terms_add_up_to_within_a_few_roundings() {
    let server = Server::start();
    let shapes: [(&[u64], &[usize]); 5] = [
        (&[4096], &[0]),
        (&[3, 30_011], &[1]),
        (&[30_011, 3], &[0]),
        (&[700, 40], &[0]),
        (&[300, 2, 90], &[0, 2]),
    ];
    // The nearest to 0.01, and the type's own rounding.
    let types = [
        ("f32", f64::from(0.01f32), 2e-6),
        ("f16", 0.010_002_136_230_468_75, 1e-3),
        ("f64", 0.01, 1e-13),
    ];
    for ((shape, axes), (dtype, term, tolerance)) in shapes.into_iter().cartesian_product(types) {
        let count = shape.iter().product::<u64>() as usize;
        let wanted = term * axes.iter().map(|&axis| shape[axis]).product::<u64>() as f64;
        for target in ["cpu", "gpu"] {
            let run = json!({"inputs": [{"data": vec![term; count]}], "simulate": target == "gpu"});
            let trace = server
                .compile(json!({"source": sum(dtype, shape, axes), "target": target, "run": run}));
            let sums = trace.ok().run.as_ref().unwrap().outputs[0].elements();
            let worst =
                sums.iter().map(|it| (it.as_complex().0 / wanted - 1.0).abs()).fold(0.0, f64::max);
            assert!(worst < tolerance, "{dtype} {shape:?} on a {target} is off by {worst:e}");
        }
    }
}

#[test]
fn a_sum_has_the_same_bits_on_any_number_of_threads() {
    let server = Server::start();
    for (shape, axes) in [(&[1_000_003][..], &[0][..]), (&[2000, 301], &[0]), (&[301, 2000], &[1])]
    {
        let outputs = [1, 2, 2, 5].map(|threads| {
            let run = json!({"inputs": typed(&["random"]), "threads": threads});
            server.compile(json!({"source": sum("f32", shape, axes), "run": run})).outputs()
        });
        assert!(outputs.iter().all_equal(), "{shape:?}");
    }
}

#[test]
fn a_loop_that_is_written_out_keeps_its_order() {
    let source = "func.func @main(%term: f32) -> f32 {
          %zero = arith.constant 0.0 : f32
          %sum = affine.for %i = 0 to 100000 iter_args(%so_far = %zero) -> f32 {
            %next = arith.addf %so_far, %term : f32
            affine.yield %next : f32
          }
          return %sum : f32
        }";
    let trace = Server::start().run(source, &["0.01"]);
    let found = trace.ok().run.as_ref().unwrap().outputs[0]
        .elements()
        .iter()
        .next()
        .unwrap()
        .as_complex()
        .0;
    assert_eq!(found as f32, (0..100_000).fold(0.0f32, |sum, _| sum + 0.01));
}
