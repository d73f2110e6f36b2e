//! The layer over MLIR and the tables beside it, called in this process.

use lowerdeck_api::{ElemType, TypePair};
use lowerdeck_mlir::{Module, NativePass, Op, listen};
use lowerdeck_tensorflow::kernels;
use lowerdeck_text::{
    pipeline::{self, SUCCESSORS},
    source::{Placeholders, expand},
};
use std::panic::{AssertUnwindSafe, catch_unwind};

const DEAD_SUM: &str = "func.func @f(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %x : i32
}";

fn module_and_sum() -> (Module, Op) {
    lowerdeck_compiler::initialize();
    let module = Module::parse(DEAD_SUM, "", None).unwrap();
    let sum = module.root().find_all("arith.addi")[0];
    (module, sum)
}

fn panics<T>(work: impl FnOnce() -> T) -> bool {
    catch_unwind(AssertUnwindSafe(work)).is_err()
}

#[test]
fn an_erased_op_can_still_be_read_and_uses_nothing_of_its_module() {
    let (module, sum) = module_and_sum();
    let (x, y) = (sum.operand(0), sum.result());
    sum.erase();
    assert!(module.root().verify() && module.root().find_all("arith.addi").is_empty());
    assert_eq!(x.users().iter().map(|op| op.name()).collect::<Vec<_>>(), ["func.return"]);
    assert_eq!((sum.name(), y.r#type().to_string()), ("arith.addi", "i32".into()));
    assert!(sum.operand(0) != x && sum.operand(0).r#type() == x.r#type());
}

#[test]
fn only_the_modules_own_handle_outlasts_an_upstream_pass() {
    let (module, sum) = module_and_sum();
    let (root, value, block) = (module.root(), sum.result(), sum.block());
    let (_other, others_sum) = module_and_sum();
    assert!(NativePass::build(&[], "canonicalize", "").unwrap()[0].run(root));
    assert!(panics(|| sum.name()) && panics(|| value.users()) && panics(|| block.ops()));
    assert!(root.find_all("arith.addi").is_empty());
    assert_eq!(others_sum.name(), "arith.addi");
}

#[test]
fn no_handle_outlasts_its_module() {
    let (module, sum) = module_and_sum();
    let root = module.root();
    drop(module);
    assert!(panics(|| sum.name()) && panics(|| root.name()));
}

#[test]
fn old_names_of_passes_are_gone_and_their_successors_are_there() {
    let passes = lowerdeck_compiler::pass_summaries();
    let exists = |name: &str| passes.iter().any(|(known, _)| known == name);
    for (old, new) in SUCCESSORS {
        assert!(!exists(old), "{old}");
        assert!(pipeline::parse(new).unwrap().iter().all(|entry| exists(&entry.name)), "{new}");
    }
}

#[test]
fn tablegen_takes_the_types_of_the_table_of_kernels_and_no_others() {
    lowerdeck_compiler::initialize();
    let types: Vec<_> = ElemType::all().collect();
    for kernel in kernels::all() {
        for (&elem_type, &output_type) in itertools::iproduct!(&types, &types) {
            let fill = Placeholders { target: Default::default(), elem_type, output_type };
            let module = Module::parse(&expand(&kernel.source, fill), "", None).unwrap();
            let listed = kernel.types.contains(&TypePair { elem_type, output_type });
            // A cast to the same type is valid, though not worth a kernel.
            let valid = listed || (kernel.name == "cast" && elem_type == output_type);
            let (verified, _) = listen(|| module.root().verify());
            assert_eq!(verified, valid, "{} {elem_type} {output_type}", kernel.name);
        }
    }
}
