//! Integers of every width, and the attributes that change how they are passed.

use crate::server::{Checks, Server, typed};
use fastrand::Rng;
use itertools::Itertools;
use serde_json::json;

/// Each width has a scalar that is extended, one that is halved, and a memref that is negated.
#[test]
fn integers_of_any_width_keep_their_value() {
    let (server, mut random) = (Server::start(), Rng::with_seed(14));
    for bits in [2, 4, 7, 8, 9, 16, 17, 24, 31, 33, 48, 63] {
        let attribute = random.choice(["llvm.signext", "llvm.zeroext", "llvm.inreg"]).unwrap();
        let source = format!(
            "!list = memref<2xi{bits}>
             func.func @f(%x: i{bits} {{{attribute}}}, %m: !list)
                 -> (i64, i64, i{bits} {{{attribute}}}, i64) {{
               %signed = arith.extsi %x : i{bits} to i64
               %unsigned = arith.extui %x : i{bits} to i64
               %one = arith.constant 1 : i{bits}
               %half = arith.shrsi %x, %one : i{bits}
               %first = affine.load %m[0] : !list
               %bits = arith.extui %first : i{bits} to i64
               %less = arith.subi %first, %one : i{bits}
               affine.store %less, %m[1] : !list
               return %signed, %unsigned, %half, %bits : i64, i64, i{bits}, i64
             }}"
        );
        let least = -(1i64 << (bits - 1));
        let (x, first) = (random.i64(least..0), random.i64(least + 1..0));
        let inputs = typed(&[&x.to_string(), &format!("[{first}, 0]")]);
        let level = random.u8(..3);
        let trace = server
            .compile(json!({"source": source, "opt_level": level, "run": {"inputs": inputs}}));
        let run = trace.ok().run.as_ref().unwrap();
        let tensors = run.outputs.iter().chain([&run.written[0].tensor]);
        let got = tensors.flat_map(|it| it.elements()).map(|it| it.as_int().unwrap() as i64);
        let mask = (u64::MAX >> (64 - bits)) as i64;
        let wanted = [x, x & mask, x >> 1, first & mask, first, first - 1];
        assert_eq!(got.collect_vec(), wanted, "i{bits} {attribute}");
    }
}

#[test]
fn a_narrow_integer_has_its_own_range() {
    let server = Server::start();
    let same = |of: &str| format!("func.func @f(%x: {of}) -> {of} {{ return %x : {of} }}");
    assert_eq!(server.run(&same("tensor<2xui4>"), &["[9, 15]"]).outputs(), ["ui8 [2] [9,15]"]);
    server.run(&same("i4"), &["8"]).fails_with(&["Input 1", "4 bits", "-8 to 7"]);
    for of in ["i128", "vector<2xi4>"] {
        server.run(&same(of), &["zeros"]).fails_with(&[&format!("no way to pass `{of}`")]);
    }
}

#[test]
fn a_boolean_is_extended_as_its_attribute_says() {
    let source = "func.func @f(%x: i1 {llvm.signext}, %y: i1 {llvm.zeroext}) -> (i32, i32) {
      %a = arith.extsi %x : i1 to i32
      %b = arith.extui %y : i1 to i32
      return %a, %b : i32, i32
    }";
    assert_eq!(Server::start().run(source, &["true"; 2]).outputs(), ["i32 [] [-1]", "i32 [] [1]"]);
}

#[test]
fn the_calling_convention_is_the_functions_own() {
    let server = Server::start();
    for convention in ["fastcc", "win64cc", "x86_regcallcc", "preserve_mostcc"] {
        let source = format!(
            "llvm.func {convention} @main(%x: i32, %y: i32) -> i32 {{
               %0 = llvm.sub %x, %y : i32
               llvm.return %0 : i32
             }}"
        );
        assert_eq!(server.run(&source, &["50", "8"]).outputs(), ["i32 [] [42]"], "{convention}");
    }
    let copied = "func.func @f(%m: memref<i32> {llvm.byval = i32}) { return }";
    let pipeline = "convert-func-to-llvm{use-bare-ptr-memref-call-conv}";
    server
        .compile(json!({"source": copied, "pipeline": pipeline, "run": {"inputs": typed(&["1"])}}))
        .fails_with(&["`byval` parameter"]);
}
