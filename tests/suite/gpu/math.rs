//! The complex functions that a GPU takes from our own MLIR, beside the CPU's, which are libm's.

use crate::server::{Checks, Server};
use itertools::iproduct;
use lowerdeck_api::ElemType::C128;
use lowerdeck_card::ulp;
use serde_json::{Value, json};

const KERNELS: &str = "sqrt exp log sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh";

/// Each size at which some function changes its method, and what C99 calls special.
fn parts() -> Vec<Value> {
    let sizes = [0.0, 1e-310, 1e-170, 1e-9, 0.4, 0.8, 1.0 - 1e-12, 1.0, 1.0 + 1e-9, 1.57, 3.0];
    let sizes = sizes.into_iter().chain([21.0, 30.0, 400.0, 709.5, 710.4, 1e9, 1e160, 1.7e308]);
    let finite = sizes.flat_map(|size: f64| [json!(size), json!(-size)]);
    finite.chain(["inf", "-inf", "nan"].map(Value::from)).collect()
}

#[test]
fn complex_functions_agree_with_libm() {
    let (server, parts) = (Server::start(), parts());
    let data: Vec<_> = iproduct!(&parts, &parts).map(|(x, y)| json!([x, y])).collect();
    let input = json!({"dtype": "c128", "shape": [data.len()], "data": data});
    let mut misses = Vec::new();
    for kernel in KERNELS.split(' ') {
        let [on_cpu, on_gpu] = ["cpu", "gpu"].map(|target| {
            let run = json!({"inputs": [input], "simulate": target == "gpu"});
            let request =
                json!({"kernel": kernel, "elem_type": "c128", "target": target, "run": run});
            server.compile(request).ok().run.clone().unwrap().outputs.remove(0)
        });
        for (z, wanted, got) in itertools::izip!(&data, on_cpu.elements(), on_gpu.elements()) {
            let [got_parts, parts] = [got, wanted].map(|it| <[f64; 2]>::from(it.as_complex()));
            // C99 leaves the sign open of an infinity beside a NaN.
            let is_open = parts.iter().any(|part| part.is_nan())
                && got_parts.map(|it| it.abs().to_string()) == parts.map(|it| it.abs().to_string());
            if ulp::error(kernel, C128, got, wanted) > ulp::bound(kernel, C128) && !is_open {
                misses.push(format!("{kernel} of {z} is {got}, not {wanted}"));
            }
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}
