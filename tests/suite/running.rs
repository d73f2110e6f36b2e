//! Calling an entry: what goes in, what comes out, and what it prints.

use crate::server::{Checks, Server, typed};
use lowerdeck_api::{Element, Summary};
use serde_json::json;

/// A function that returns its arguments, last first.
fn reverse(types: &[&str]) -> String {
    let arguments =
        itertools::join(types.iter().enumerate().map(|(n, of)| format!("%a{n}: {of}")), ", ");
    let values = itertools::join((0..types.len()).rev().map(|n| format!("%a{n}")), ", ");
    let results = itertools::join(types.iter().rev(), ", ");
    format!("func.func @f({arguments}) -> ({results}) {{ return {values} : {results} }}")
}

#[test]
fn every_kind_of_value_goes_in_and_comes_out() {
    let server = Server::start();
    let cases = [
        ("i1", "true", "i1 [] [true]"),
        ("i8", "-128", "i8 [] [-128]"),
        ("ui64", "18446744073709551615", "ui64 [] [18446744073709551615]"),
        ("index", "-9007199254740993", "i64 [] [-9007199254740993]"),
        ("f16", "0.1", "f16 [] [0.0999755859375]"),
        ("bf16", "-inf", r#"bf16 [] ["-inf"]"#),
        ("f64", "-0.0", "f64 [] [-0.0]"),
        ("complex<f32>", "1-2i", "c64 [] [[1.0,-2.0]]"),
        ("vector<8xf32>", "iota", "f32 [8] [0.0,1.0,2.0,3.0,4.0,5.0,6.0,7.0]"),
        ("vector<2x3xi32>", "iota", "i32 [2,3] [0,1,2,3,4,5]"),
        ("tensor<f32>", "2", "f32 [] [2.0]"),
        ("tensor<?x2xui8>", "[[1, 255]]", "ui8 [1,2] [1,255]"),
        ("tensor<*xi1>", "[[true], [false]]", "i1 [2,1] [true,false]"),
        ("tensor<0x3xf32>", "zeros", "f32 [0,3] []"),
        ("memref<*xf64>", "7", "f64 [] [7.0]"),
        ("memref<2x2xi16, strided<[1, 5], offset: 3>>", "iota", "i16 [2,2] [0,1,2,3]"),
        ("memref<?xcomplex<f64>, 1>", "[2i]", "c128 [1] [[0.0,2.0]]"),
    ];
    for (of, input, output) in cases {
        assert_eq!(server.run(&reverse(&[of]), &[input]).outputs(), [output], "{of}");
    }
    let run = json!({"inputs": typed(&cases.map(|case| case.1)), "repeat": 3});
    let all = server.compile(json!({"source": reverse(&cases.map(|case| case.0)), "run": run}));
    assert!(all.outputs().iter().rev().eq(cases.map(|case| case.2)));
}

const DOUBLE: &str = "func.func @double(%x: memref<2xf32>) -> memref<2xf32> {
  %y = memref.alloc() : memref<2xf32>
  linalg.add ins(%x, %x : memref<2xf32>, memref<2xf32>) outs(%y : memref<2xf32>)
  return %y : memref<2xf32>
}";

#[test]
fn other_calling_conventions() {
    let server = Server::start();
    for first in [
        "--convert-func-to-llvm=use-bare-ptr-memref-call-conv",
        "--llvm-request-c-wrappers",
        "--buffer-results-to-out-params=modify-public-functions",
    ] {
        let pipeline =
            format!("--convert-linalg-to-loops --convert-scf-to-cf {first} --test-lower-to-llvm");
        let trace = server.compile(
            json!({"source": DOUBLE, "pipeline": pipeline, "run": {"inputs": typed(&["[1, 2]"])}}),
        );
        assert_eq!(trace.outputs(), ["f32 [2] [2.0,4.0]"], "{first}");
    }
    let llvm =
        "llvm.func @main(%x: i32) -> i32 { %0 = llvm.add %x, %x : i32\n llvm.return %0 : i32 }";
    assert_eq!(server.run(llvm, &["21"]).outputs(), ["i32 [] [42]"]);
}

#[test]
fn repeats_start_from_the_same_inputs_and_print_once() {
    let source = r#"func.func @f(%x: memref<i32>) {
      %old = memref.load %x[] : memref<i32>
      %one = arith.constant 1 : i32
      %fresh = arith.cmpi eq, %old, %one : i32
      cf.assert %fresh, "the input was not put back"
      %new = arith.addi %old, %one : i32
      memref.store %new, %x[] : memref<i32>
      vector.print %new : i32
      return
    }"#;
    let trace = Server::start()
        .compile(json!({"source": source, "run": {"inputs": typed(&["1"]), "repeat": 9}}));
    let run = trace.ok().run.as_ref().unwrap();
    assert_eq!((&*run.stdout, run.calls), ("2\n", 9));
    assert_eq!(run.written[0].tensor.elements().to_vec(), [Element::Int(2)]);
    assert!(0 < run.nanos.min && run.nanos.min <= run.nanos.median);
}

#[test]
fn the_runner_libraries_and_libc_print_to_stdout() {
    let source = r#"
    func.func private @printMemrefI32(tensor<*xi32>)
    func.func private @rtclock() -> f64
    llvm.func @printf(!llvm.ptr, ...) -> i32
    llvm.func @usleep(i32) -> i32
    llvm.mlir.global private constant @format("%d!\00")
    func.func @main() {
      %v = arith.constant dense<[1.5, 2.0]> : vector<2xbf16>
      vector.print %v : vector<2xbf16>
      %t = arith.constant dense<[3, 4]> : tensor<2xi32>
      %u = tensor.cast %t : tensor<2xi32> to tensor<*xi32>
      func.call @printMemrefI32(%u) : (tensor<*xi32>) -> ()
      %now = func.call @rtclock() : () -> f64
      %five = arith.constant 5 : i32
      %slept = llvm.call @usleep(%five) : (i32) -> i32
      %format = llvm.mlir.addressof @format : !llvm.ptr
      %n = llvm.call @printf(%format, %five) vararg(!llvm.func<i32 (ptr, ...)>)
          : (!llvm.ptr, i32) -> i32
      return
    }"#;
    let trace = Server::start().run(source, &[]);
    let stdout = trace.ok().stdout();
    assert!(
        stdout.starts_with("( 1.5, 2 )\nUnranked Memref") && stdout.ends_with("[3,  4]\n5!"),
        "{stdout}"
    );
}

#[test]
fn a_failed_assertion_gives_its_message_and_place() {
    let source = "func.func @f(%ok: i1) {\n  vector.print %ok : i1\n  \
                  cf.assert %ok, \"must <hold>\"\n  return\n}";
    let trace = Server::start().run(source, &["false"]);
    assert_eq!(trace.fails_with(&["must <hold>"]).place(), (3, 3));
    assert!(trace.stdout().starts_with("0\n"));
}

#[test]
fn the_entry_is_chosen_or_asked_for() {
    let server = Server::start();
    let function = |head: &str, n: u32| {
        format!("func.func {head} {{ %0 = arith.constant {n} : i32\n return %0 : i32 }}\n")
    };
    let [a, b, main] =
        [function("@a() -> i32", 1), function("@b() -> i32", 2), function("@main() -> i32", 3)];
    let marked = function("@k() -> i32 attributes {tf_entry}", 4);
    for (source, wanted) in
        [(function("private @p() -> i32", 0) + &a, 1), (a.clone() + &main, 3), (main + &marked, 4)]
    {
        assert_eq!(server.run(&source, &[]).outputs(), [format!("i32 [] [{wanted}]")]);
    }
    let source = a + &b;
    server.run(&source, &[]).fails_with(&["Set `entry`", "`a`, `b`"]);
    assert_eq!(
        server.compile(json!({"source": source, "run": {"entry": "b"}})).outputs(),
        ["i32 [] [2]"]
    );
    server
        .compile(json!({"source": source, "run": {"entry": "c"}}))
        .fails_with(&["no function `c`"]);
}

#[test]
fn inputs_that_do_not_fit_are_named() {
    let server = Server::start();
    server.run(DOUBLE, &[]).fails_with(&["takes 1 input, and the run gives 0"]);
    server.run(DOUBLE, &["[1, 2, 3]"]).fails_with(&["Input 1", "[3]", "memref<2xf32>"]);
    server.run(&reverse(&["i8"]), &["200"]).fails_with(&["200", "-128 to 127"]);
    server.run(&reverse(&["!llvm.ptr"]), &["0"]).fails_with(&["no way to pass `!llvm.ptr`"]);
    server
        .run(&reverse(&["tensor<*xf32>"]), &["ones:1000000x1000000"])
        .fails_with(&["tensor size limit"]);
    let run = json!({"inputs": [{"dtype": "f64", "shape": [2], "data": [1, 2]}]});
    server.compile(json!({"source": DOUBLE, "run": run})).fails_with(&["f64", "memref<2xf32>"]);
}

#[test]
fn fills_and_large_outputs() {
    let (server, source) = (Server::start(), reverse(&["tensor<*xi32>"]));
    let output = |input| {
        server
            .compile(json!({"source": source, "run": {"inputs": [input]}}))
            .run
            .unwrap()
            .outputs
            .remove(0)
    };
    assert_eq!(output(json!({"fill": "ones", "shape": [65536]})).data.unwrap().len(), 65536);
    let large = output(json!({"fill": "iota", "shape": [65537]}));
    let (min, max, mean) = (Element::Int(0), Element::Int(65536), Element::Float(32768.0));
    // Links store digests, so this one must stay.
    let digest = Some("57fd373ee44015819d58dd1d659cb640d01bd2086259263db74f0339f0e9bfc6".into());
    assert_eq!(large.summary, Some(Summary { count: 65537, nans: 0, min, max, mean, digest }));
    assert!(
        large.data.is_none()
            && large.first.unwrap().to_vec()[..2] == [Element::Int(0), Element::Int(1)]
    );

    let random = |seed: u32| {
        output(json!({"fill": "random", "shape": [99], "seed": seed, "low": -2, "high": 2}))
    };
    assert!(random(1) == random(1) && random(1) != random(2));
    let values: std::collections::BTreeSet<_> =
        random(1).elements().iter().map(|n| n.as_int().unwrap()).collect();
    assert!(values.into_iter().eq(-2..=2));
}

#[test]
fn a_missing_function_is_named() {
    let source = "func.func private @nowhere()\n\
                  func.func @main() { func.call @nowhere() : () -> ()\n return }";
    Server::start().run(source, &[]).fails_with(&["calls `nowhere`, which it does not define"]);
}

#[test]
fn the_async_runtime_runs_on_its_threads() {
    let source = "func.func @main() -> i32 {
      %token, %later = async.execute -> !async.value<i32> {
        %answer = arith.constant 42 : i32
        async.yield %answer : i32
      }
      %now = async.await %later : !async.value<i32>
      return %now : i32
    }";
    let pipeline = "--async-to-async-runtime --async-runtime-ref-counting --convert-async-to-llvm \
                    --test-lower-to-llvm";
    let trace = Server::start().compile(json!({"source": source, "pipeline": pipeline, "run": {}}));
    assert_eq!(trace.outputs(), ["i32 [] [42]"]);
}

#[test]
fn a_leak_ends_the_repeats_and_not_the_run() {
    let source = "func.func @main() -> i8 {
      %c0 = arith.constant 0 : index
      %seven = arith.constant 7 : i8
      %leaked = memref.alloc() : memref<100000000xi8>
      memref.store %seven, %leaked[%c0] : memref<100000000xi8>
      return %seven : i8
    }";
    let trace =
        Server::start().compile(json!({"source": source, "opt_level": 0, "run": {"repeat": 1000}}));
    assert_eq!(trace.outputs(), ["i8 [] [7]"]);
    assert!(trace.run.unwrap().calls < 1000);
}

#[test]
fn a_public_helper_is_not_the_entry() {
    let source =
        "func.func @square(%x: i32) -> i32 { %y = arith.muli %x, %x : i32  return %y : i32 }
        func.func @fourth(%x: i32) -> i32 {
          %a = call @square(%x) : (i32) -> i32
          %b = call @square(%a) : (i32) -> i32
          return %b : i32
        }";
    assert_eq!(Server::start().run(source, &["3"]).outputs(), ["i32 [] [81]"]);
}
