//! Memrefs of any layout, as arguments and as results.

use crate::server::{Checks, Server, typed};
use fastrand::Rng;
use itertools::Itertools;
use lowerdeck_api::{Tensor, Trace};
use serde_json::json;

fn shuffled(random: &mut Rng, count: usize) -> Vec<usize> {
    let mut order = (0..count).collect_vec();
    random.shuffle(&mut order);
    order
}

fn maybe_dynamic(random: &mut Rng, number: i64, is_allowed: bool) -> String {
    if is_allowed && random.bool() { "?".into() } else { number.to_string() }
}

/// Axes in any order, with gaps. If it `is_wild`, also backwards and dynamic.
fn strides(random: &mut Rng, shape: &[i64], is_wild: bool) -> String {
    let (mut strides, mut next) = (vec![String::new(); shape.len()], random.i64(1..3));
    for axis in shuffled(random, shape.len()) {
        let sign = if is_wild && random.u8(..3) == 0 { -1 } else { 1 };
        strides[axis] = maybe_dynamic(random, sign * next, is_wild);
        next = next * shape[axis] + random.i64(0..3);
    }
    let offset = random.i64(0..4);
    format!("strided<[{}], offset: {}>", strides.join(", "), maybe_dynamic(random, offset, is_wild))
}

/// Some axes cut into tiles or shifted, and all of them permuted.
fn map(random: &mut Rng, rank: usize) -> String {
    let mut results = Vec::new();
    for axis in 0..rank {
        let tile = random.u8(2..4);
        match random.u8(..4) {
            0 => results.push(format!("d{axis}")),
            1 => results.push(format!("d{axis} + {tile}")),
            _ => results.extend(["floordiv", "mod"].map(|op| format!("d{axis} {op} {tile}"))),
        }
    }
    random.shuffle(&mut results);
    let dims = (0..rank).map(|axis| format!("d{axis}")).join(", ");
    format!("affine_map<({dims}) -> ({})>", results.join(", "))
}

/// It gives the elements in a plain list, and its argument with each element squared.
fn list_and_square(of: &str, shape: &[i64]) -> String {
    let list = format!("memref<{}xi32>", shape.iter().product::<i64>());
    let indices = shape.iter().map(|&size| 0..size).multi_cartesian_product();
    let body = indices.enumerate().map(|(n, index)| {
        let index = index.iter().join(", ");
        format!(
            "%x{n} = affine.load %m[{index}] : {of}
             affine.store %x{n}, %list[{n}] : {list}
             %y{n} = arith.muli %x{n}, %x{n} : i32
             affine.store %y{n}, %m[{index}] : {of}"
        )
    });
    format!(
        "func.func @f(%m: {of}) -> ({list}, {of}) {{
           %list = memref.alloc() : {list}
           {}
           return %list, %m : {list}, {of}
         }}",
        body.format("\n")
    )
}

fn numbers(tensor: &Tensor) -> (Vec<i64>, Vec<i64>) {
    let elements = tensor.elements().iter().map(|it| it.as_int().unwrap() as i64);
    (tensor.shape.iter().map(|&size| size as i64).collect(), elements.collect())
}

#[test]
fn each_element_is_found_at_its_index() {
    let (server, mut random) = (Server::start(), Rng::with_seed(14));
    for turn in 0..48 {
        let shape = (0..random.usize(1..4)).map(|_| random.i64(1..5)).collect_vec();
        let (is_wild, has_strides) = (turn % 2 == 0, turn % 4 < 2);
        let layout = match has_strides {
            true => strides(&mut random, &shape, is_wild),
            false => map(&mut random, shape.len()),
        };
        let sizes = shape.iter().map(|&size| maybe_dynamic(&mut random, size, is_wild)).join("x");
        let of = format!("memref<{sizes}xi32, {layout}>");
        let pipeline = if is_wild { "auto" } else { "normalize-memrefs,auto" };
        let data = (0..shape.iter().product()).map(|_| random.i64(2..1000)).collect_vec();
        let run = json!({"inputs": [{"shape": shape, "data": data}], "repeat": 1 + turn % 3});
        let source = list_and_square(&of, &shape);
        println!("{of} under {pipeline}");
        let trace = server.compile(json!({"source": source, "pipeline": pipeline, "run": run}));

        let run = trace.ok().run.as_ref().unwrap();
        let squared = (shape, data.iter().map(|x| x * x).collect_vec());
        assert_eq!(numbers(&run.outputs[0]).1, data);
        assert_eq!(numbers(&run.outputs[1]), squared);
        assert_eq!(numbers(&run.written[0].tensor), squared);
    }
}

fn under(server: &Server, pipeline: &str, source: &str, inputs: &[&str]) -> Trace {
    let run = json!({"inputs": typed(inputs)});
    server.compile(json!({"source": source, "pipeline": pipeline, "run": run}))
}

#[test]
fn elements_in_one_place_must_agree() {
    let server = Server::start();
    for (layout, agreeing, listed) in [
        ("strided<[0, 1]>", "[[0, 1], [0, 1]]", "i32 [4] [0,1,0,1]"),
        ("strided<[1, 1]>", "[[0, 1], [1, 0]]", "i32 [4] [0,1,1,0]"),
    ] {
        let source = list_and_square(&format!("memref<2x2xi32, {layout}>"), &[2, 2]);
        assert_eq!(server.run(&source, &[agreeing]).outputs()[0], listed);
        server.run(&source, &["iota"]).fails_with(&["Input 1", layout, "in one place"]);
    }
    // These strides cross, and yet no two elements meet.
    let crossed = list_and_square("memref<3x2xi32, strided<[2, 3]>>", &[3, 2]);
    assert_eq!(server.run(&crossed, &["iota"]).outputs()[0], "i32 [6] [0,1,2,3,4,5]");
}

const TILED: &str = "affine_map<(i, j) -> (i floordiv 2, j floordiv 2, i mod 2, j mod 2)>";

#[test]
fn auto_takes_maps_that_cannot_be_normalized() {
    let server = Server::start();
    for map in ["(i, j) -> (j, i - j)", "(i, j)[s] -> (j, i + s)"] {
        let source = list_and_square(&format!("memref<2x2xi32, affine_map<{map}>>"), &[2, 2]);
        let wanted = ["i32 [4] [0,1,2,3]", "i32 [2,2] [0,1,4,9]"];
        assert_eq!(server.run(&source, &["iota"]).outputs(), wanted, "{map}");
    }
}

#[test]
fn what_normalizing_loses_is_named() {
    let server = Server::start();
    let dynamic = format!("memref<?x?xi32, {TILED}>");
    let normalized =
        |source: &str, input| under(&server, "normalize-memrefs,auto", source, &[input]);
    normalized(&list_and_square(&dynamic, &[3, 3]), "iota:3x3").fails_with(&["lost its sizes"]);
    let reads = format!(
        "func.func @f(%m: {dynamic}) -> i32 {{
           %x = affine.load %m[2, 3] : {dynamic}
           return %x : i32
         }}"
    );
    assert_eq!(normalized(&reads, "iota:3x5").outputs(), ["i32 [] [13]"]);
    normalized(&list_and_square("memref<3xi32, strided<[-1]>>", &[3]), "iota")
        .fails_with(&["strided<[-1]>", "outside the memref"]);
}

#[test]
fn a_result_keeps_its_layout_and_its_place_under_other_conventions() {
    let of = format!("memref<3x4xi32, {TILED}>");
    let source = format!(
        "func.func @f(%m: {of}) -> (i32, {of}) {{
           %y = memref.alloc() : {of}
           affine.for %i = 0 to 3 {{
             affine.for %j = 0 to 4 {{
               %x = affine.load %m[%i, 3 - %j] : {of}
               affine.store %x, %y[%i, %j] : {of}
             }}
           }}
           %first = affine.load %m[0, 2] : {of}
           return %first, %y : i32, {of}
         }}"
    );
    let server = Server::start();
    for passes in [
        "buffer-results-to-out-params{modify-public-functions}",
        "lower-affine,convert-scf-to-cf,convert-func-to-llvm{use-bare-ptr-memref-call-conv}",
    ] {
        let trace = under(&server, &format!("normalize-memrefs,{passes},auto"), &source, &["iota"]);
        let wanted = ["i32 [] [2]", "i32 [3,4] [3,2,1,0,7,6,5,4,11,10,9,8]"];
        assert_eq!(trace.outputs(), wanted, "{passes}");
    }
}
