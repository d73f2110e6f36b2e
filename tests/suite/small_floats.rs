//! Floats of 8 bits and fewer, against the library that upstream calls for them.

use crate::server::{Checks, Server};
use fastrand::Rng;
use itertools::Itertools;
use serde_json::json;

const TYPES: &str = "f4E2M1FN f6E2M3FN f6E3M2FN f8E3M4 f8E4M3 f8E4M3FN f8E4M3FNUZ f8E4M3B11FNUZ \
                     f8E5M2 f8E5M2FNUZ f8E8M0FNU";

#[test]
fn every_code_computes_as_in_llvms_library_on_a_cpu_and_a_gpu() {
    let (server, random) = (Server::start(), &mut Rng::with_seed(1));
    for of in TYPES.split_whitespace() {
        // Each code with another, and a number near each.
        let source = format!(
            "!b = tensor<255xi{bits}>
            !s = tensor<255x{of}>
            !f = tensor<255xf32>
            func.func @main(%a: !b, %b: !b, %scale: !f) -> (!f, !f, !f, tensor<255xi1>) {{
              %x = arith.bitcast %a : !b to !s
              %y = arith.bitcast %b : !b to !s
              %wide = arith.extf %x : !s to !f
              %near = arith.mulf %wide, %scale : !f
              %narrow = arith.truncf %near : !f to !s
              %rounded = arith.extf %narrow : !s to !f
              %small = arith.mulf %x, %y : !s
              %product = arith.extf %small : !s to !f
              %less = arith.cmpf olt, %x, %y : !s
              return %wide, %rounded, %product, %less : !f, !f, !f, tensor<255xi1>
            }}",
            bits = &of[1..2],
        );
        // The library takes a scale that is a NaN for an infinity, so these stay below that.
        let (half, is_scale) = (1 << (of[1..2].parse::<i32>().unwrap() - 1), of == "f8E8M0FNU");
        let signed = |code: i32| (code + half) % (2 * half) - half;
        let codes =
            (0..255).map(|it| signed(if is_scale { it.min(253) } else { it })).collect_vec();
        let others = (0..255).map(|_| signed(random.i32(0..if is_scale { 128 } else { 256 })));
        let others = others.collect_vec();
        let scales = (0..255).map(|_| 1.0 + f32::from(random.u8(..32)) / 32.0).collect_vec();
        let inputs = json!([{"data": codes}, {"data": others}, {"data": scales}]);
        let outputs = |pipeline: &str, target: &str| {
            let run = json!({"inputs": inputs, "simulate": target == "gpu"});
            let request =
                json!({"source": source, "pipeline": pipeline, "target": target, "run": run});
            server.compile(request).outputs()
        };
        let library = "convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries},\
                       convert-linalg-to-loops,convert-arith-to-apfloat,plain";
        let expected = outputs(library, "cpu");
        for target in ["cpu", "gpu"] {
            assert_eq!(outputs("auto", target), expected, "{of} on a {target}");
        }
    }
}
