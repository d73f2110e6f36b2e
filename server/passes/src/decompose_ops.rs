//! Upstream can take these ops apart, but only from a transform script; this pass runs one.

use crate::script;
use lowerdeck_mlir::{Failure, Op, Options, Pass};

pub const PASS: Pass = Pass {
    name: "decompose-ops",
    summary: "Spell out softmax, pack, unpack, the Winograd ops and vector.scan in simpler ops",
    options: &[],
    run,
};

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    script::run(module, include_str!("decompose_ops.mlir"), "decompose_ops")
        .ok_or_else(|| Failure::at(module, "`decompose-ops` could not take these ops apart."))
}
