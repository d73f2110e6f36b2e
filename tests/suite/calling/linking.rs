//! A module's own names beside the libraries', and what runs before and after its entry.

use crate::{
    cases::without_addresses,
    cli::{lowerdeck, run},
    generate::build_c,
    server::{Checks, Server, typed},
};
use itertools::{Itertools, iproduct};
use serde_json::json;

/// Each of the module's functions adds one, and the op of its name does not.
#[test]
fn a_function_named_as_libms_is_the_modules_own() {
    let names = [("exp", 1.0), ("sqrt", 0.0), ("cos", 1.0), ("tanh", 0.0), ("floor", 0.0)];
    let functions = names.iter().map(|(name, _)| {
        format!(
            "func.func @{name}(%x: f64) -> f64 {{
               %one = arith.constant 1.0 : f64
               %y = arith.addf %x, %one : f64
               return %y : f64
             }}"
        )
    });
    let body = names.iter().enumerate().map(|(n, (name, _))| {
        format!(
            "%own{n} = func.call @{name}(%two) : (f64) -> f64
             %libm{n} = math.{name} %x : f64
             memref.store %own{n}, %y[%c{n}, %c0] : memref<5x2xf64>
             memref.store %libm{n}, %y[%c{n}, %c1] : memref<5x2xf64>"
        )
    });
    let source = format!(
        "{}
         func.func @main(%x: f64) -> memref<5x2xf64> {{
           {}
           %two = arith.constant 2.0 : f64
           %y = memref.alloc() : memref<5x2xf64>
           scf.parallel (%i) = (%c0) to (%c1) step (%c1) {{ {} }}
           return %y : memref<5x2xf64>
         }}",
        functions.format("\n"),
        (0..5).map(|n| format!("%c{n} = arith.constant {n} : index")).format("\n"),
        body.format("\n")
    );
    let wanted = format!("f64 [5,2] {}", json!(names.map(|(_, at_zero)| [3.0, at_zero]).concat()));
    let server = Server::start();
    let ways = [("auto", "cpu"), ("convert-scf-to-cf,convert-to-llvm", "cpu"), ("auto", "gpu")];
    for ((pipeline, target), level) in iproduct!(ways, [0, 2]) {
        let run = json!({"inputs": typed(&["0"]), "simulate": target == "gpu"});
        let request = json!({
            "source": source, "pipeline": pipeline, "target": target, "opt_level": level, "run": run
        });
        assert_eq!(server.compile(request).outputs(), [&*wanted], "{pipeline} {target} -O{level}");
    }
}

#[test]
fn a_function_named_as_libcs_is_the_modules_own() {
    let names = ["abs", "malloc", "free", "memcpy", "memset", "puts", "abort", "printNewline"];
    let functions = names.iter().map(|name| {
        format!(
            "func.func @{name}(%x: i32) -> i32 {{
               %y = arith.addi %x, %x : i32
               return %y : i32
             }}"
        )
    });
    let calls = names
        .iter()
        .enumerate()
        .map(|(n, name)| format!("%x{} = func.call @{name}(%x{n}) : (i32) -> i32", n + 1));
    let source = format!(
        r#"{}
           func.func @main(%x0: i32, %m: memref<?xi8>, %ok: i1) -> memref<?xi8> {{
             {}
             vector.print %x8 : i32
             cf.assert %ok, "as it was asked"
             %c0 = arith.constant 0 : index
             %n = memref.dim %m, %c0 : memref<?xi8>
             %between = memref.alloc(%n) : memref<?xi8>
             %y = memref.alloc(%n) : memref<?xi8>
             memref.copy %m, %between : memref<?xi8> to memref<?xi8>
             memref.copy %between, %y : memref<?xi8> to memref<?xi8>
             memref.dealloc %between : memref<?xi8>
             return %y : memref<?xi8>
           }}"#,
        functions.format("\n"),
        calls.format("\n")
    );
    let server = Server::start();
    for level in [0, 2] {
        let run = json!({"inputs": typed(&["-1", "[1, 2, 3]", "true"])});
        let trace = server.compile(json!({"source": source, "opt_level": level, "run": run}));
        assert_eq!((&*trace.outputs()[0], trace.stdout()), ("i8 [3] [1,2,3]", "-256\n"));
    }
    server.run(&source, &["1", "[1]", "false"]).fails_with(&["as it was asked"]);
    let run = json!({"entry": "abs", "inputs": typed(&["-4"])});
    assert_eq!(server.compile(json!({"source": source, "run": run})).outputs(), ["i32 [] [-8]"]);
}

#[test]
fn constructors_and_destructors_run_by_priority() {
    let hooks = [("b", 2), ("a", 1), ("y", 3), ("z", 0)].map(|(name, state)| {
        format!(
            "llvm.func @{name}() {{
               %letter = llvm.mlir.constant({} : i32) : i32
               %written = llvm.call @putchar(%letter) : (i32) -> i32
               %state = llvm.mlir.addressof @state : !llvm.ptr
               %new = llvm.mlir.constant({state} : i32) : i32
               llvm.store %new, %state : i32, !llvm.ptr
               llvm.return
             }}",
            name.as_bytes()[0]
        )
    });
    let source = format!(
        r#"llvm.func @putchar(i32) -> i32
           llvm.mlir.global internal @state(0 : i32) : i32
           llvm.mlir.global_ctors ctors = [@b, @a], priorities = [200 : i32, 101 : i32],
               data = [#llvm.zero, #llvm.zero]
           llvm.mlir.global_dtors dtors = [@z, @y], priorities = [101 : i32, 200 : i32],
               data = [#llvm.zero, #llvm.zero]
           {}
           func.func @main() -> i32 {{
             %at = llvm.mlir.addressof @state : !llvm.ptr
             %state = llvm.load %at : !llvm.ptr -> i32
             %two = arith.constant 2 : i32
             %is_ready = arith.cmpi eq, %state, %two : i32
             cf.assert %is_ready, "not between the two"
             vector.print %state : i32
             return %state : i32
           }}"#,
        hooks.join("\n")
    );
    let server = Server::start();
    for (level, repeat) in iproduct!([0, 2], [1, 3]) {
        let request = json!({"source": source, "opt_level": level, "run": {"repeat": repeat}});
        let trace = server.compile(request);
        assert_eq!((&*trace.outputs()[0], trace.stdout()), ("i32 [] [2]", "ab2\nyz"));
    }
}

#[test]
fn a_library_keeps_its_names_from_libm_and_runs_its_constructors() {
    let source = r#"
    llvm.func @putchar(i32) -> i32
    llvm.func internal @greet() {
      %mark = llvm.mlir.constant(33 : i32) : i32
      %written = llvm.call @putchar(%mark) : (i32) -> i32
      llvm.return
    }
    llvm.mlir.global_ctors ctors = [@greet], priorities = [200 : i32], data = [#llvm.zero]
    llvm.mlir.global_dtors dtors = [@greet], priorities = [200 : i32], data = [#llvm.zero]
    func.func @exp(%x: elem_type) -> elem_type attributes {tf_entry, llvm.emit_c_interface} {
      %y = math.exp %x : elem_type
      %twice = arith.addf %y, %y : elem_type
      return %twice : elem_type
    }"#;
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("own.mlir"), source).unwrap();
    let made = lowerdeck(folder.path(), &["gen", "own.mlir", "--types", "f64", "--out", "."]);
    assert_eq!(made.stderr, "");
    assert_eq!(run(&mut build_c(folder.path(), "own_names.c")).stdout, "!own 2, libm 1\n!");
}

#[test]
fn the_runners_functions_need_no_c_interface() {
    let server = Server::start();
    for (name, element, of, shown) in [
        ("printMemrefF16", "f16", "memref<*xf16>", "[1,  2]"),
        ("printMemrefBF16", "bf16", "memref<*xbf16>", "[1,  2]"),
        ("printMemrefI16", "i16", "memref<*xi16>", "[1,  2]"),
        ("printMemref1dF64", "f64", "memref<?xf64>", "[1,  2]"),
        ("printMemrefShapeF32", "f32", "memref<*xf32>", "sizes = [2] strides = [1]"),
    ] {
        let source = format!(
            "func.func private @{name}({of})
             func.func @main(%m: memref<2x{element}>) {{
               %any = memref.cast %m : memref<2x{element}> to {of}
               call @{name}(%any) : ({of}) -> ()
               return
             }}"
        );
        let printed = without_addresses(server.run(&source, &["[1, 2]"]).ok().stdout());
        assert!(printed.trim_end().ends_with(shown), "{name}: {printed}");
    }
    for (name, of) in [("verifyMemRefF16", "memref<*xf16>"), ("verifyMemRefI32", "memref<*xi32>")] {
        let source = format!(
            "func.func private @{name}({of}, {of}) -> i64
             func.func @main(%x: {of}, %y: {of}) -> i64 {{
               %differing = call @{name}(%x, %y) : ({of}, {of}) -> i64
               return %differing : i64
             }}"
        );
        assert_eq!(server.run(&source, &["[1, 2, 3]", "[1, 5, 6]"]).outputs(), ["i64 [] [2]"]);
    }
}

#[test]
fn a_resource_with_no_data_is_named_at_its_line() {
    let source = |name: &str| {
        format!(
            "func.func @main() -> tensor<2xi8> {{
               %w = arith.constant dense_resource<{name}> : tensor<2xi8>
               return %w : tensor<2xi8>
             }}
             {{-# dialect_resources: {{builtin: {{given: \"0x010000000708\"}}}} #-}}"
        )
    };
    let server = Server::start();
    assert_eq!(server.run(&source("given"), &[]).outputs(), ["i8 [2] [7,8]"]);
    for (name, words) in
        [("weights", "`dense_resource<weights>` has no data"), ("__elided__", "was elided")]
    {
        assert_eq!(server.run(&source(name), &[]).fails_with(&[words]).place().0, 2);
    }
}
