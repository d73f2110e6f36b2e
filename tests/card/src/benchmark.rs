//! Kernels beside the card's own copy, and a matmul beside cuBLAS.

use crate::peers::Card;
use anyhow::{Context, Result};
use lowerdeck_api::Trace;
use serde_json::{Value, json};

const FLOATS: usize = 64 << 20;
const SIDE: usize = 4096;
/// With how many inputs each reads.
const KERNELS: [(&str, usize); 2] = [("add_v2", 2), ("tanh", 1)];

fn verdict(what: &str, figures: String, share: f64, target: f64) {
    let word = if share >= target { "met" } else { "MISSED" };
    println!(
        "{what}: {figures}, {:.0}% of that; the target is {:.0}%: {word}",
        100.0 * share,
        100.0 * target
    );
}

pub fn measure(card: &Card, compile: &dyn Fn(Value) -> Result<Trace>) -> Result<()> {
    let seconds = |mut request: Value, shape: &[usize], count: usize| {
        let inputs = vec![json!({"shape": shape, "fill": "random", "low": -4, "high": 4}); count];
        request["run"] = json!({"inputs": inputs, "repeat": 20, "checks": false});
        let trace = compile(request)?;
        let run = trace.run.as_ref().filter(|_| trace.first_error().is_none());
        anyhow::Ok(
            run.with_context(|| format!("{:?}", trace.first_error()))?.nanos.median as f64 / 1e9,
        )
    };
    // A rate counts the bytes read and the bytes written.
    let rate = |buffers: usize, seconds: f64| (buffers * 4 * FLOATS) as f64 / seconds / 1e9;
    let copy = rate(2, card.seconds_per_copy(FLOATS)?);
    println!("The card copies {} MiB at {copy:.0} GB/s", FLOATS >> 18);
    for (kernel, inputs) in KERNELS {
        let ours = rate(
            inputs + 1,
            seconds(json!({"kernel": kernel, "elem_type": "f32"}), &[FLOATS], inputs)?,
        );
        verdict(kernel, format!("{ours:.0} GB/s"), ours / copy, 0.9);
    }

    let source = format!(
        "!m = tensor<{SIDE}x{SIDE}xf32>
        func.func @main(%a: !m, %b: !m) -> !m {{
          %zero = arith.constant 0.0 : f32
          %empty = tensor.empty() : !m
          %start = linalg.fill ins(%zero : f32) outs(%empty : !m) -> !m
          %c = linalg.matmul ins(%a, %b : !m, !m) outs(%start : !m) -> !m
          return %c : !m
        }}"
    );
    let rate = |seconds: f64| 2.0 * (SIDE as f64).powi(3) / seconds / 1e9;
    let (what, ours) =
        (format!("a matmul of {SIDE}³"), rate(seconds(json!({"source": source}), &[SIDE; 2], 2)?));
    match card.seconds_per_matmul(SIDE)?.map(rate) {
        Some(peer) => {
            println!("cuBLAS multiplies at {peer:.0} GFLOP/s");
            verdict(&what, format!("{ours:.0} GFLOP/s"), ours / peer, 0.8);
        }
        None => println!("{what}: {ours:.0} GFLOP/s; cuBLAS is not installed"),
    }
    Ok(())
}
