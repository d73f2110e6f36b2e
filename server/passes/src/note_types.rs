//! An `llvm.func` takes a memref as loose pointers and numbers. With its earlier type noted on it,
//! its text can still be called with a tensor.

use lowerdeck_mlir::{Failure, Op, Options, Pass, array_attr, definitions};

/// The types that a function has had as a `func.func`, in order.
pub const EARLIER_TYPES: &str = "lowerdeck.earlier_types";

pub const PASS: Pass = Pass {
    name: "note-function-types",
    summary: "Keep each function's type in an attribute, so that it can be called once lowered",
    options: &[],
    run,
};

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    for function in definitions(module).filter(|it| it.name() == "func.func") {
        function.set_attribute(
            EARLIER_TYPES,
            array_attr(function.attribute("function_type").as_slice()),
        );
    }
    Ok(())
}
