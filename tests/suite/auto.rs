//! The `auto` pipeline, on the programs in tests/programs. Each says what it prints, in lines that
//! begin `// prints: `.

use crate::server::{Checks, Server, files, repository};
use serde_json::json;

#[test]
fn programs_print_what_they_say() {
    let server = Server::start();
    for path in files(&repository().join("tests/programs"), "mlir") {
        println!("running {}", path.display());
        let source = std::fs::read_to_string(&path).unwrap();
        let wanted: Vec<_> =
            source.lines().filter_map(|line| line.strip_prefix("// prints: ")).collect();
        assert!(!wanted.is_empty());
        assert_eq!(server.run(&source, &[]).ok().stdout().lines().collect::<Vec<_>>(), wanted);
    }
}

#[test]
fn passes_are_chosen_from_the_ops() {
    let source = "func.func @f(%x: f32) -> f32 { %0 = math.sqrt %x : f32\n return %0 : f32 }";
    let trace = Server::start().compile(json!({"source": source}));
    assert_eq!(trace.ok().pipeline, "builtin.module(convert-math-to-llvm,convert-func-to-llvm)");
}

#[test]
fn an_op_that_no_pass_takes_is_named_at_its_line() {
    let source = "func.func @f() {\n  emitc.verbatim \"x\"\n  return\n}";
    let trace = Server::start().compile(json!({"source": source}));
    assert_eq!(trace.fails_with(&["`emitc.verbatim` is left"]).place(), (2, 3));
}

#[test]
fn scalable_vectors_need_a_cpu_that_has_them() {
    let source = "func.func @f(%x: vector<[4]xf32>) -> vector<[4]xf32> {
      %0 = arith.addf %x, %x : vector<[4]xf32>
      return %0 : vector<[4]xf32>
    }";
    let compile = |cpu| Server::start().compile(json!({"source": source, "cpu": cpu}));
    let stopped = compile("x86-64-v3");
    assert!(stopped.ok().messages().contains("no scalable vectors"));
    assert_eq!(stopped.names().last(), Some(&"translate-to-llvm-ir"));
    assert!(compile("neoverse-v2").ok().text_after("emit-assembly").contains("z0.s"));
}
