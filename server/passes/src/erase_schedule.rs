//! Stands in for a pass that `mlir-opt` has and MLIR's libraries lack.

use lowerdeck_mlir::{Failure, Op, Options, Pass};

pub const PASS: Pass = Pass {
    name: "test-transform-dialect-erase-schedule",
    summary: "Remove the transform script from the module",
    options: &[],
    run,
};

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let is_script = |op: &Op| op.dialect() == "transform";
    let mut scripts = module.walk();
    scripts.retain(|op| is_script(op) && !op.ancestors().any(|outer| is_script(&outer)));
    scripts.into_iter().rev().for_each(Op::erase);
    Ok(())
}
