//! Upstream can take these ops apart, but only from a transform script; this pass runs one.

use super::{Failure, Options, Pass};
use crate::{
    bridge::{self, NativePass},
    ir::{Builder, Mapping, Op},
};

pub const PASS: Pass = Pass {
    name: "decompose-ops",
    summary: "Spell out softmax, pack, unpack, the Winograd ops and vector.scan in simpler ops",
    options: &[],
    run,
};

const SCRIPT: &str = include_str!("decompose_ops.mlir");

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let failure = || Failure::at(module, "`decompose-ops` could not take these ops apart.");
    let script = bridge::parse(SCRIPT, "decompose_ops.mlir", None).ok_or_else(failure)?;
    let interpreter = NativePass::build(&[], "transform-interpreter", "entry-point=decompose_ops");
    let end = Builder::at_end(module.body(), module.location());
    let script = end.copy(Op::of_module(&script), &mut Mapping::default());
    let succeeded = interpreter.is_some_and(|passes| passes.iter().all(|pass| pass.run(module)));
    script.erase();
    succeeded.then_some(()).ok_or_else(failure)
}
