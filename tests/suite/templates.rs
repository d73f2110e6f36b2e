//! Templates that people bring, and what the request's fields do to them.

use crate::server::{Checks, Server, typed};
use lowerdeck_api::{ElemType, Element, Trace, element_count};
use serde_json::{Value, json};

/// A template of these lines, with `T` for the tensor type, that returns `%r`.
fn template(arguments: &[&str], lines: &str) -> String {
    let arguments = itertools::join(arguments.iter().map(|name| format!("%{name}: T")), ", ");
    let head = format!("func.func @K_platform_elem_type({arguments}) -> T attributes {{tf_entry}}");
    format!("{head} {{\n{lines}\nreturn %r : T\n}}")
        .replace(": T", ": tensor<*xelem_type>")
        .replace("-> T", "-> tensor<*xelem_type>")
        .replace("(T", "(tensor<*xelem_type>")
        .replace(", T", ", tensor<*xelem_type>")
}

fn run(server: &Server, source: &str, elem_type: &str, inputs: &[&str]) -> Trace {
    server.compile(
        json!({"source": source, "elem_type": elem_type, "run": {"inputs": typed(inputs)}}),
    )
}

fn elements(trace: &Trace) -> Vec<Element> {
    trace.ok().run.as_ref().unwrap().outputs[0].elements().to_vec()
}

#[test]
fn placeholders_are_filled_in() {
    let trace = Server::start().compile(
        json!({"kernel": "complex_abs", "elem_type": "C64", "target": "gpu", "pipeline": "cse"}),
    );
    let header = "@ComplexAbs_GPU_c64_f32(%arg0: tensor<*xcomplex<f32>>) -> tensor<*xf32>";
    assert!(trace.ok().last_mlir().contains(header));
    assert!(trace.text_after("source").contains("platform_elem_type_output_type"));
}

#[test]
fn templates_of_every_age() {
    let server = Server::start();
    let modern = template(&["x"], r#"%r = "tf.Neg"(%x) {T = elem_type, device = ""} : (T) -> T"#);
    for source in [
        modern.replace("func.func", "func"),
        modern.replace("func.func", "builtin.func").replace('\n', "\r\n"),
        modern.replace("_platform_elem_type", ""),
        modern.replace('*', "?"),
    ] {
        let trace = run(&server, &source, "i16", &["[1, -2]"]);
        assert_eq!(trace.outputs(), ["i16 [2] [-1,2]"], "{source}");
        assert!(trace.diagnostics.is_empty());
    }
}

#[test]
fn a_pasted_comparison_gets_its_own_output_type() {
    let source = r#"func @E(%x: tensor<*xelem_type>) -> tensor<*xoutput_type> {
      %r = "tf.Equal"(%x, %x) {incompatible_shape_error = true}
          : (tensor<*xelem_type>, tensor<*xelem_type>) -> tensor<*xoutput_type>
      return %r : tensor<*xoutput_type>
    }"#;
    assert_eq!(
        run(&Server::start(), source, "f32", &["[1, nan]"]).outputs(),
        ["i1 [2] [true,false]"]
    );
}

#[test]
fn mistakes_are_named_at_their_column() {
    let server = Server::start();
    let compile = |source: &str| server.compile(json!({"source": source, "elem_type": "c128"}));
    let stars = "func @B_platform_elem_type(%x: tensor<*xelem_type>, %y: tensor<*x*xelem_type>) {}";
    assert_eq!(
        compile(stars).fails_with(&["tensor<*x...>"]).place(),
        (1, stars.find("x*x").unwrap() + 2)
    );
    compile(&template(&["x"], r#"%r = "tf.Sqrtt"(%x) : (T) -> T"#))
        .fails_with(&["Did you mean `tf.Sqrt`"]);
    compile(&template(
        &["x"],
        r#"%r = "tf.Cast"(%x) {Truncate = true}
          : (T) -> T"#,
    ))
    .fails_with(&["Truncate = false"]);
    compile(&template(&["x"], "%r = mhlo.sort %x : T")).fails_with(&["`mhlo.sort` is not among"]);
    server.compile(json!({"source": template(&["r"], "")})).fails_with(&["set `elem_type`"]);
    let message =
        "`tf.Sqrt` has no kernel for `i32`. It supports f16, bf16, f32, f64, c64 and c128.";
    server.compile(json!({"kernel": "sqrt", "elem_type": "i32"})).fails_with(&[message]);
}

#[test]
fn many_ops_fuse_into_one_loop_and_constants_fold() {
    let source = template(
        &["x"],
        r#"%one = "tf.Const"() {value = dense<1.0> : tensor<elem_type>} : () -> T
        %two = "tf.AddV2"(%one, %one) : (T, T) -> T
        %a = "tf.RealDiv"(%x, %two) : (T, T) -> T
        %b = "tf.Tanh"(%a) : (T) -> T
        %small = "tf.Less"(%a, %one) : (T, T) -> tensor<*xi1>
        %c = "tf.SelectV2"(%small, %b, %a) : (tensor<*xi1>, T, T) -> T
        %r = "tf.Identity"(%c) : (T) -> T"#,
    );
    let trace = run(&Server::start(), &source, "f32", &["[[0, 6], [-100, 2]]"]);
    assert_eq!(trace.outputs(), ["f32 [2,2] [0.0,3.0,-1.0,1.0]"]);
    assert_eq!(trace.text_after("kernel-fuse").matches("linalg.generic").count(), 1);
    let loops = trace.text_after("kernel-inline-math");
    assert_eq!(loops.matches("memref.alloc(").count(), 1);
    assert!(loops.contains("2.000000e+00 : f32") && !loops.contains("math.tanh"));
    assert!(!trace.text_after("emit-assembly").contains("tanhf"));
}

#[test]
fn constants_of_any_type_and_shape() {
    let server = Server::start();
    for (dtype, value, wanted) in [
        ("ui8", "dense<200> : tensor<elem_type>", "[201,202]"),
        ("ui8", "dense<[200, 255]> : tensor<2xelem_type>", "[201,1]"),
        ("bf16", "dense<[0.5, 4.0]> : tensor<2xelem_type>", "[1.5,6.0]"),
        ("c64", "dense<(1.0, 2.0)> : tensor<elem_type>", "[[2.0,2.0],[3.0,2.0]]"),
    ] {
        let lines = format!(
            "%c = \"tf.Const\"() {{value = {value}}} : () -> T\n\
             %r = \"tf.AddV2\"(%x, %c) : (T, T) -> T"
        );
        assert_eq!(
            run(&server, &template(&["x"], &lines), dtype, &["[1, 2]"]).outputs(),
            [format!("{dtype} [2] {wanted}")]
        );
    }
}

#[test]
fn ops_may_be_in_other_functions_and_beside_other_dialects() {
    let source = r#"
    func.func private @twice(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
      %0 = "tf.AddV2"(%x, %x) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
      return %0 : tensor<2x2xf32>
    }
    func.func @layer(%x: tensor<2x2xf32>, %bias: tensor<2xf32>) -> tensor<2x2xf32> {
      %zero = arith.constant dense<0.0> : tensor<2x2xf32>
      %0 = func.call @twice(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
      %1 = linalg.matmul ins(%0, %x : tensor<2x2xf32>, tensor<2x2xf32>)
          outs(%zero : tensor<2x2xf32>) -> tensor<2x2xf32>
      %2 = "tf.Neg"(%1) : (tensor<2x2xf32>) -> tensor<2x2xf32>
      %3 = "tf.BiasAdd"(%2, %bias) : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
      %4 = "tf.Relu"(%3) : (tensor<2x2xf32>) -> tensor<2x2xf32>
      return %4 : tensor<2x2xf32>
    }"#;
    assert_eq!(
        Server::start().run(source, &["[[1, 2], [3, 4]]", "[20, 50]"]).outputs(),
        ["f32 [2,2] [6.0,30.0,0.0,6.0]"]
    );
}

/// Three operands of random shapes, up to rank 8, against the definition of broadcasting.
#[test]
fn any_shapes_broadcast() {
    let server = Server::start();
    let source = template(
        &["x", "y", "z"],
        "%p = \"tf.Mul\"(%x, %y) : (T, T) -> T\n%r = \"tf.Sub\"(%p, %z) : (T, T) -> T",
    );
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..150 {
        let mut sizes: Vec<u64> = (0..random.usize(0..=7)).map(|_| random.u64(1..=3)).collect();
        sizes.insert(random.usize(0..=sizes.len()), [0, 1, 2, 19, 37][random.usize(0..5)]);
        let shapes = [(); 3].map(|()| {
            let own = &sizes[random.usize(0..=sizes.len().min(2))..];
            own.iter().map(|&size| if random.u8(0..3) == 0 { 1 } else { size }).collect::<Vec<_>>()
        });
        let size_at = |shape: &Vec<u64>, back| shape.iter().rev().nth(back).copied().unwrap_or(1);
        let rank = shapes.iter().map(Vec::len).max().unwrap();
        let broadcast = |back| {
            shapes.iter().map(|shape| size_at(shape, back)).find(|&size| size != 1).unwrap_or(1)
        };
        let result: Vec<_> = (0..rank).rev().map(broadcast).collect();
        // An iota's value is its own place.
        let value = |shape: &Vec<u64>, mut index: u64| {
            let (mut place, mut stride) = (0, 1);
            for back in 0..rank {
                place += index % size_at(&result, back) % size_at(shape, back) * stride;
                (index, stride) = (index / size_at(&result, back), stride * size_at(shape, back));
            }
            place as i64
        };
        let wanted = (0..element_count(&result).unwrap()).map(|index| {
            Element::Int(
                value(&shapes[0], index) * value(&shapes[1], index) - value(&shapes[2], index),
            )
        });
        let inputs = shapes.clone().map(|shape| json!({"shape": shape, "fill": "iota"}));
        let run = json!({"inputs": inputs, "threads": 3, "whole_outputs": true});
        let trace = server.compile(json!({"source": source, "elem_type": "i64", "tile_size": [50],
            "run": run, "inline_text": false}));
        assert!(elements(&trace).iter().copied().eq(wanted), "{shapes:?}");
        assert_eq!(trace.run.unwrap().outputs[0].shape, result);
    }
}

#[test]
fn a_zero_divisor_is_found_in_any_lane_and_thread() {
    let server = Server::start();
    for at in [0, 13, 700, 999] {
        let divisors: Vec<_> = (0..1000).map(|index| i32::from(index != at)).collect();
        let run = json!({"inputs": [{"data": [7]}, {"data": divisors}], "threads": 2});
        let trace = server
            .compile(json!({"kernel": "div", "elem_type": "i32", "tile_size": [100], "run": run}));
        assert_eq!(trace.fails_with(&["integer division by zero"]).place(), (4, 13));
    }
}

#[test]
fn casts_round_once_and_saturate() {
    let server = Server::start();
    for (from, to, input, wanted) in [
        ("f32", "i8", json!([300, -300, "nan", -1.9]), "[127,-128,0,-1]"),
        (
            "f32",
            "bf16",
            json!(["nan", 3.4e38, 1.00390625, 1.01171875]),
            r#"["nan","inf",1.0,1.015625]"#,
        ),
        ("f64", "ui64", json!([1e30, -1]), "[18446744073709551615,0]"),
        ("f64", "f16", json!([1.0 + 2f64.powi(-11) + 2f64.powi(-40)]), "[1.0009765625]"),
        ("i64", "bf16", json!([(1i64 << 60) + (1 << 52) + 1]), "[1.161928703861588e+18]"),
    ] {
        let trace = server.compile(json!({"kernel": "cast", "elem_type": from, "output_type": to,
            "run": {"inputs": [{"data": input}]}}));
        assert_eq!(json!(elements(&trace)), serde_json::from_str::<Value>(wanted).unwrap());
    }
}

#[test]
fn denormals_are_not_flushed() {
    let input = json!({"shape": [40], "fill": "random", "low": -100, "high": -100});
    let trace = Server::start().compile(json!({"kernel": "exp", "run": {"inputs": [input]}}));
    let wanted = Element::Float(f64::from((-100f64).exp() as f32));
    assert_eq!(elements(&trace), [wanted; 40]);
}

#[test]
fn fast_math_does_not_break_the_polynomials() {
    let trace = Server::start().compile(
        json!({"kernel": "exp", "fast_math": true, "run": {"inputs": typed(&["iota:40"])}}),
    );
    for (x, y) in elements(&trace).iter().enumerate() {
        let wanted = (x as f64).exp();
        assert!(
            (y.as_complex().0 - wanted).abs()
                <= 4.0 * lowerdeck_card::ulp::ulp(wanted, ElemType::F32)
        );
    }
}

#[test]
fn tiling_and_the_cpu_change_the_code() {
    let server = Server::start();
    let request = json!({"kernel": "add_v2", "cpu": "skylake-avx512", "tile_size": [16, 77],
        "unroll_factors": [3]});
    let trace = server.compile(request);
    let vectors = trace.ok().text_after("kernel-vectorize");
    assert!(vectors.contains("constant 1232 : index") && vectors.contains("vector<48xf32>"));
    assert!(trace.text_after("emit-assembly").contains("%zmm"));
    server
        .compile(json!({"kernel": "abs", "cpu": "skylak"}))
        .fails_with(&["Did you mean `skylake`"]);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_foreign_cpu_is_compiled_for_and_not_run() {
    let trace = Server::start()
        .compile(json!({"kernel": "abs", "cpu": "neoverse-n1", "run": {"inputs": typed(&["1"])}}));
    trace.fails_with(&["cannot run it"]);
    assert!(trace.text_after("emit-assembly").contains(".4s") && trace.run.is_none());
}

#[test]
fn specialized_code_is_cached_by_shape() {
    let server = Server::start();
    let run = |inputs: &[&str]| {
        server
            .compile(json!({"kernel": "mul", "specialize": true, "run": {"inputs": typed(inputs)}}))
    };
    assert!(run(&["[1, 2]", "[3, 4]"]).ok().text_after("tf-specialize").contains("tensor<2xf32>"));
    assert!(run(&["[5, 6]", "[7, 8]"]).cached);
    let other = run(&["[1, 2, 3]", "2"]);
    assert!(!other.cached && other.outputs() == ["f32 [3] [2.0,4.0,6.0]"]);
}
