//! Text in the syntax of earlier MLIR releases.

use crate::server::{Checks, Server, files, repository};
use itertools::Itertools;
use lowerdeck_api::{Element, Severity, Trace};
use serde_json::json;
use std::fs;

const OLD: &str = "\
// Fills a tensor. `constant` in a comment stays.
func @main() -> tensor<2xf32> {
  %seven = constant 7.0 : f32  // the value
  %e = linalg.init_tensor [2] : tensor<2xf32>
  %r = linalg.fill(%seven, %e) : f32, tensor<2xf32> -> tensor<2xf32>
  return %r : tensor<2xf32>
}
";

const NEW: &str = "\
// Fills a tensor. `constant` in a comment stays.
func.func @main() -> tensor<2xf32> {
  %seven = arith.constant 7.0 : f32  // the value
  %e = tensor.empty() : tensor<2xf32>
  %r = linalg.fill ins(%seven : f32) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}
";

fn verify(server: &Server, source: &str) -> Trace {
    server.compile(json!({"source": source, "pipeline": "builtin.module()", "until": "mlir"}))
}

#[test]
fn the_upgrade_is_a_step_with_a_warning_at_each_line() {
    let server = Server::start();
    for source in [OLD.to_owned(), format!("\u{feff}{}", OLD.replace('\n', "\r\n"))] {
        let trace = server.run(&source, &[]);
        assert_eq!(trace.outputs(), ["f32 [2] [7.0,7.0]"]);
        assert_eq!(trace.names()[..3], ["source", "upgrade-syntax", "parse"]);
        assert_eq!(trace.text_after("upgrade-syntax"), NEW);
        let places = trace.diagnostics.iter().map(|it| (it.severity, it.step, it.line.unwrap()));
        assert!(places.eq((2..=5).map(|line| (Severity::Warning, Some(1), line))));
        assert_eq!(trace.diagnostics[1].message, "Old syntax: `constant` is now `arith.constant`.");
    }
    let today = server.run(NEW, &[]);
    assert!(today.names()[1] == "parse" && today.diagnostics.is_empty());
}

#[test]
fn old_programs_keep_their_meaning() {
    let server = Server::start();
    for path in files(&repository().join("tests/old"), "mlir") {
        let source = fs::read_to_string(&path).unwrap();
        let printed = source.lines().filter_map(|line| line.strip_prefix("// prints: "));
        let printed: Vec<_> = printed.collect();
        if printed.is_empty() {
            verify(&server, &source).ok();
        } else {
            let trace = server.run(&source, &[]);
            assert_eq!(trace.ok().stdout().lines().collect::<Vec<_>>(), printed, "{path:?}");
        }
    }
}

#[test]
fn later_errors_point_into_the_text_as_submitted() {
    let server = Server::start();
    let start = "func @f(%m: memref<?xf32>) {\n  %n = dim %m, 0 : memref<?xf32>\n";
    for (rest, place) in [
        ("  %x = addi %n, %missing : index\n  return\n}", (3, 17)),
        ("  %x = addi %n, %n : index  return %x : index\n}", (3, 29)),
        ("  %x = addi %n, %n : Index\n  %y = nonsense\n}", (4, 8)),
    ] {
        assert_eq!(verify(&server, &format!("{start}{rest}")).place(), place, "{rest}");
    }
    let fails = "func @main() {\n  %no = constant false\n  assert %no, \"never\"\n  return\n}";
    assert_eq!(server.run(fails, &[]).fails_with(&["never"]).place(), (3, 3));
}

#[test]
fn an_error_is_not_lost_among_many_warnings() {
    let lines: String = (0..2000).map(|n| format!("  %c{n} = constant {n} : i32\n")).collect();
    let source = format!("func @f() {{\n{lines}  %c0 = constant 0 : i32\n  return\n}}");
    let trace = verify(&Server::start(), &source);
    trace.fails_with(&["1802 more lines have old syntax", "redefinition", "previously defined"]);
    assert_eq!(trace.place(), (2002, 3));
}

#[test]
fn what_has_no_rule_is_named_with_what_replaced_it() {
    let server = Server::start();
    for (op, words) in [
        ("%r = linalg.range %n : %n : %n : !linalg.range", ["`linalg.range`", "memref.subview"]),
        ("%t = vector.tuple %n : index", ["`vector.tuple`", "extract_strided_slice"]),
        ("%s = spv.IAdd %n, %n : i32", ["`spv.IAdd`", "`spirv`"]),
        ("\"std.unheard_of\"() : () -> ()", ["`std.unheard_of`", "`arith`"]),
    ] {
        let trace = verify(&server, &format!("func @f(%n: index) {{\n  {op}\n  return\n}}"));
        assert_eq!(trace.fails_with(&words).place().0, 2);
    }
}

#[test]
fn a_template_is_upgraded_only_for_more_than_its_func() {
    let server = Server::start();
    let template = "func @f_elem_type(%x: elem_type) -> elem_type {\n  \
                    %0 = arith.addf %x, %x : elem_type\n  return %0 : elem_type\n}";
    let run = |source: &str| {
        let run = json!({"inputs": [{"shape": [], "data": [2]}]});
        let trace = server.compile(json!({"source": source, "elem_type": "f64", "run": run}));
        assert_eq!(trace.outputs(), ["f64 [] [4.0]"]);
        trace
    };
    let plain = run(template);
    assert!(plain.names()[1] == "expand-template" && plain.diagnostics.is_empty());
    let old = run(&template.replace("arith.", ""));
    assert_eq!(old.names()[1..3], ["upgrade-syntax", "expand-template"]);
    assert_eq!(old.messages(), "Old syntax: `addf` is now `arith.addf`.");
}

/// An op on `%x` and `%w`, its other attributes, its types, its zero points, and the first element
/// of its result for values of those, where `x` is 10 and `w` is 7.
type Quantized = (&'static str, &'static str, &'static str, [&'static str; 2], fn(i64, i64) -> i64);

#[test]
fn zero_points_are_kept_in_each_of_their_spellings() {
    const WINDOW: &str = "pad = [0, 0, 0, 0], stride = [1, 1], dilation = [1, 1],";
    const CONV: &str = "(PIXEL, PIXEL, tensor<1xi32>) -> tensor<1x1x1x1xi32>";
    const BOTH: [&str; 2] = ["input_zp", "weight_zp"];
    const ENDS: [&str; 2] = ["input_zp", "output_zp"];
    const PRODUCT: fn(i64, i64) -> i64 = |x_zp, w_zp| (10 - x_zp) * (7 - w_zp);
    #[rustfmt::skip]
    let ops: [Quantized; 7] = [
        ("conv2d %x, %w, %bias", WINDOW, CONV, BOTH, PRODUCT),
        ("depthwise_conv2d %x, %w, %bias", WINDOW, CONV, BOTH, PRODUCT),
        ("fully_connected %x2, %w2, %bias", "",
         "(tensor<1x1xi8>, tensor<1x1xi8>, tensor<1xi32>) -> tensor<1x1xi32>", BOTH, PRODUCT),
        ("matmul %x3, %w3", "", "(tensor<1x1x1xi8>, tensor<1x1x1xi8>) -> tensor<1x1x1xi32>",
         ["a_zp", "b_zp"], PRODUCT),
        ("avg_pool2d %x", "kernel = [1, 1], pad = [0, 0, 0, 0], stride = [1, 1],",
         "(PIXEL) -> PIXEL", ENDS, |input, output| 10 - input + output),
        ("negate %x", "", "(PIXEL) -> PIXEL", ENDS, |input, output| input - 10 + output),
        ("pad %x2, %padding", "", "(tensor<1x1xi8>, tensor<2x2xi32>) -> tensor<1x2xi8>",
         ["input_zp", "_note"], |input, _| input),
    ];
    let start = "%bias = constant dense<0> : tensor<1xi32>
        %x = constant dense<10> : PIXEL
        %w = constant dense<7> : PIXEL
        %x2 = constant dense<10> : tensor<1x1xi8>
        %w2 = constant dense<7> : tensor<1x1xi8>
        %x3 = constant dense<10> : tensor<1x1x1xi8>
        %w3 = constant dense<7> : tensor<1x1x1xi8>
        %padding = constant dense<[[0, 0], [1, 0]]> : tensor<2x2xi32>\n";
    let types = ops.iter().map(|op| op.2.split("-> ").last().unwrap()).join(", ");
    let (server, mut random) = (Server::start(), fastrand::Rng::with_seed(1));
    for spelling in [
        "A : i32, B : i32",
        "quantization_info = {A : i32, B : i32}",
        "quantization_info = #tosa.some_quant<B, A>",
    ] {
        let (mut body, mut wanted) = (start.to_owned(), Vec::new());
        for (index, (op, others, signature, names, result)) in ops.iter().enumerate() {
            let [a, b] = [random.i64(1..50), random.i64(-50..0)];
            let zero_points = spelling.replace('A', &format!("{} = {a}", names[0]));
            let zero_points = zero_points.replace('B', &format!("{} = {b}", names[1]));
            body += &format!("%{index} = tosa.{op} {{{others} {zero_points}}} : {signature}\n");
            wanted.push(Element::Int(result(a, b)));
        }
        let results = (0..ops.len()).map(|index| format!("%{index}")).join(", ");
        let source = format!("func @main() -> ({types}) {{\n{body}return {results} : {types}\n}}");
        let trace = server.run(&source.replace("PIXEL", "tensor<1x1x1x1xi8>"), &[]);
        let outputs = trace.ok().run.iter().flat_map(|run| &run.outputs);
        let firsts = outputs.map(|output| output.elements().to_vec()[0]);
        assert_eq!(firsts.collect_vec(), wanted, "{source}");
    }
}

#[test]
fn a_value_that_cannot_be_kept_is_refused_by_name() {
    let server = Server::start();
    let window =
        "kernel = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>";
    let transposed = "out_pad = [0, 0, 0, 0], stride = [1, 1], out_shape = [1, 1, 1, 1]";
    let rescale = "multiplier = array<i32: 5>, shift = array<i8: 9>, scale32 = true";
    let convolve = |more: &str| {
        format!(
            "transpose_conv2d %x, %x, %b {{{transposed}, {more}}} : (X, X, B) -> tensor<1x1x1x1xi32>"
        )
    };
    let check = |op: &str| {
        let source = format!("func.func @f(%x: X, %z: Z, %b: B) {{\n%r = tosa.{op}\nreturn\n}}");
        let source = source.replace('X', "tensor<1x1x1x1xi8>").replace('Z', "tensor<1xi8>");
        verify(&server, &source.replace('B', "tensor<1xi32>"))
    };
    for (op, name) in [
        ("negate %x {input_zp = 200} : (X) -> X".to_owned(), "input_zp"),
        ("negate %x {input_zp = 1, input1_zp = 2} : (X) -> X".into(), "input1_zp"),
        ("negate %x {zero_point = 1} : (X) -> X".into(), "zero_point"),
        ("negate %x, %z, %z {output_zp = 5} : (X, Z, Z) -> X".into(), "output_zp"),
        ("mul %x, %x, %z {shift = 2 : i8} : (X, X, Z) -> X".into(), "shift"),
        (format!("avg_pool2d %x {{{window}, weight_zp = 3}} : (X) -> X"), "weight_zp"),
        (format!("rescale %x {{{rescale}}} : (X) -> X"), "multiplier"),
        (convolve("dilation = [2, 2]"), "dilation"),
    ] {
        assert_eq!(check(&op).fails_with(&[&format!("`{name}`")]).place().0, 2, "{op}");
    }
    check(&convolve("dilation = [1, 1], name = \"up\", my.cost = 3")).ok();
    check("abs %x {cost = 3} : (X) -> X").ok();

    let sparse = "#s = #sparse_tensor.encoding<{lvlTypes = [\"dense\"], implicitVal = 1 : i8}>";
    verify(&server, sparse).fails_with(&["`lvlTypes`"]);
}

#[test]
fn an_old_index_or_bound_keeps_its_value() {
    let source = "func @main() -> (i32, index, tensor<1xf64>) {
      %zeros = constant dense<0> : vector<256xi32>
      %seven = constant 7 : i32
      %v = vector.insert %seven, %zeros[200] : i32 into vector<256xi32>
      %at = constant 200 : i8
      %element = vector.extractelement %v[%at : i8] : vector<256xi32>
      %indices = constant dense<[-1, 3]> : vector<2xindex>
      %least = vector.reduction \"min\", %indices : vector<2xindex> into index
      %x = constant dense<1.0> : tensor<1xf64>
      %clamped = tosa.clamp %x {min_int = 0, max_int = 0, min_fp = 0.0 : f32, max_fp = 0.1 : f32}
        : (tensor<1xf64>) -> tensor<1xf64>
      return %element, %least, %clamped : i32, index, tensor<1xf64>
    }";
    let clamped = format!("f64 [1] [{}]", f64::from(0.1_f32));
    assert_eq!(Server::start().run(source, &[]).outputs(), ["i32 [] [7]", "i64 [] [3]", &clamped]);
}
