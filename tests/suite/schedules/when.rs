//! Which programs get a schedule, and that it changes nothing but their time.

use super::{matmul, whole_numbers};
use crate::server::{Checks, Server, typed};
use serde_json::json;

#[test]
fn a_large_op_gets_vectors_and_threads_and_a_small_one_neither() {
    let server = Server::start();
    for of in ["tensor<151x151xf32>", "memref<151x151xf64>", "tensor<?x?xf32>", "memref<?x?xi32>"] {
        let run = json!({"inputs": whole_numbers(151)});
        let [auto, plain] = ["auto", "plain"].map(|pipeline| {
            server.compile(json!({"source": matmul(of), "pipeline": pipeline, "run": run}))
        });
        assert_eq!(auto.outputs(), plain.outputs(), "{of}");
        assert!(auto.text_after("cpu-vectorize").contains("vector.") && auto.run.unwrap().checked);
        assert!(!plain.pipeline.contains("cpu-"));
    }
    let small = server.compile(json!({"source": matmul("tensor<16x16xf32>")}));
    let cast = matmul("tensor<?x?xf32>").replace("@main", "private @product")
        + "func.func @main(%x: tensor<4x4xf32>) -> !m {
          %m = tensor.cast %x : tensor<4x4xf32> to !m
          %y = call @product(%m, %m, %m) : (!m, !m, !m) -> !m
          return %y : !m
        }";
    for trace in [small, server.compile(json!({"source": cast}))] {
        assert!(!trace.ok().pipeline.contains("cpu-"), "{}", trace.pipeline);
    }
}

#[test]
fn buffers_that_overlap_keep_the_order_of_the_loops() {
    // Each element is one more than the one that was just written.
    let source = "!part = memref<?xi32, strided<[1], offset: ?>>
        func.func @main(%x: memref<40001xi32>, %by: index) -> i32 {
          %zero = arith.constant 0 : index
          %count = arith.constant 20000 : index
          %one = arith.constant 1 : i32
          %from = memref.subview %x[%zero] [%count] [1] : memref<40001xi32> to !part
          %to = memref.subview %x[%by] [%count] [1] : memref<40001xi32> to !part
          linalg.map ins(%from : !part) outs(%to : !part) (%it: i32, %old: i32) {
            %next = arith.addi %it, %one : i32
            linalg.yield %next : i32
          }
          %last = memref.load %x[%count] : memref<40001xi32>
          return %last : i32
        }";
    let server = Server::start();
    for (by, last) in [("1", 20000), ("19999", 1), ("20000", 1), ("0", 0)] {
        let trace = server.run(source, &["zeros", by]);
        assert_eq!(trace.outputs(), [format!("i32 [] [{last}]")]);
        assert!(trace.pipeline.contains("cpu-vectorize"));
    }
}

#[test]
fn a_scheduled_program_that_goes_wrong_says_where() {
    let server = Server::start();
    let unlike =
        server.run(&matmul("tensor<?x?xf32>"), &["ones:200x100", "ones:99x200", "ones:200x200"]);
    assert_eq!(unlike.fails_with(&["linalg.matmul", "99"]).place().0, 3);
    let unwritten = matmul("tensor<64x64xf32>")
        .replace("%sum = ", "%e = tensor.empty() : !m\n%sum = ")
        .replace("outs(%c", "outs(%e");
    server.run(&unwritten, &["ones"; 3]).fails_with(&["never written"]);
}

#[test]
fn a_tiling_of_ones_own_gets_the_rest() {
    let server = Server::start();
    for (op, loops) in [("tile_using_for", "%loops:3"), ("tile_using_forall", "%loop")] {
        let (sizes, types) =
            if op.ends_with("all") { ("24, 40", "") } else { ("24, 40, 32", ", !op, !op") };
        let text = format!(
            r#"!op = !transform.any_op
            transform.named_sequence @__transform_main(%root: !op) {{
              %matmul = transform.structured.match ops{{["linalg.matmul"]}} in %root : (!op) -> !op
              %tile, {loops} = transform.structured.{op} %matmul tile_sizes [{sizes}] : (!op) -> (!op, !op{types})
              transform.yield
            }}"#
        );
        let request =
            json!({"source": matmul("tensor<100x100xf32>"), "run": {"inputs": whole_numbers(100)}});
        let mut tiled = request.clone();
        tiled["rewrites"] = json!({"language": "transform", "text": text});
        let tiled = server.compile(tiled);
        assert_eq!(tiled.outputs(), server.compile(request).outputs());
        assert!(tiled.text_after("cpu-vectorize").contains("vector.fma"));
        assert!(tiled.pipeline.contains("kernel-threads") || op.ends_with("for"));
        assert_eq!(tiled.pipeline.matches("cpu-schedule").count(), 1);
    }
}

#[test]
fn a_later_schedule_keeps_the_sizes_that_a_script_gave() {
    let source = "!m = tensor<200x200xf32>
        func.func @main(%a: !m, %c: !m, %room: tensor<300x300xf32>) -> tensor<300x300xf32> {
          %sum = linalg.matmul ins(%a, %a : !m, !m) outs(%c : !m) -> !m
          %all = tensor.insert_slice %sum into %room[1, 1] [200, 200] [1, 1]
              : !m into tensor<300x300xf32>
          return %all : tensor<300x300xf32>
        }";
    let pipeline = "name-large-ops,cpu-schedule,set-script-sizes{sizes=matmul.rows:3},auto";
    let trace = Server::start().compile(json!({"source": source, "pipeline": pipeline}));
    assert_eq!(trace.pipeline.matches("name-large-ops").count(), 2, "the copy is named later");
    assert!(trace.text_after("lower-affine").contains("cpu.rows = 3"));
}

#[test]
fn infinities_nans_and_empty_axes_come_out_as_under_plain() {
    let source = "!m = tensor<?x?xf32>
        !v = tensor<?xf32>
        func.func @main(%x: !m, %rows: !v, %columns: !v, %y: !m, %c: !m) -> (!v, !v, !v, !m) {
          %sums = linalg.reduce { arith.addf } ins(%x : !m) outs(%rows : !v) dimensions = [1]
          %down = linalg.reduce { arith.addf } ins(%x : !m) outs(%columns : !v) dimensions = [0]
          %most = linalg.reduce { arith.maximumf } ins(%x : !m) outs(%rows : !v) dimensions = [1]
          %product = linalg.matmul ins(%x, %y : !m, !m) outs(%c : !m) -> !m
          return %sums, %down, %most, %product : !v, !v, !v, !m
        }";
    let (server, zeros) = (Server::start(), "[-0.0, -0.0, -0.0]");
    let edges = "[[inf, 1, -inf], [-0.0, -0.0, -0.0], [nan, 2, -inf]]";
    let minus_zeros = format!("[{zeros}, {zeros}, {zeros}]");
    for inputs in [
        [edges, zeros, zeros, "[[0, 1, 2], [0, 1, 2], [1, 1, 0]]", &minus_zeros],
        ["zeros:3x0", zeros, "zeros:0", "zeros:0x3", &minus_zeros],
        ["zeros:0x3", "zeros:0", zeros, "ones:3x2", "zeros:0x2"],
    ] {
        let [auto, plain] = ["auto", "plain"].map(|pipeline| {
            server.compile(
                json!({"source": source, "pipeline": pipeline, "run": {"inputs": typed(&inputs)}}),
            )
        });
        assert_eq!(auto.outputs(), plain.outputs());
    }
}
