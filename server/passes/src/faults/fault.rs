//! What is known of one fault.

use lowerdeck_mlir::{Failure, Op, Pass};

pub struct Fault {
    /// What the census counts the ops under that it would spoil.
    pub mark: &'static str,
    pub spoils: fn(Op) -> bool,
    /// The passes that have it, as names or `prefix*`. Any pass may fold, so that is `*`.
    pub culprits: &'static str,
    /// The pipeline that runs before a culprit, and leaves it nothing to spoil.
    pub way: &'static str,
    /// Our own pass in that, if upstream's will not do.
    pub pass: Option<Pass>,
}

/// The passes that take `vector` ops to the LLVM dialect.
pub const VECTOR_LOWERINGS: &str =
    "convert-vector-to-llvm convert-gpu-to-nvvm gpu-lower-vectors sparsifier";

/// Those that give tensors their buffers.
pub const BUFFERIZERS: &str = "one-shot-bufferize sparsifi*";

/// The ops that a fault would spoil.
pub fn spoiled(module: Op, spoils: fn(Op) -> bool) -> Vec<Op> {
    module.walk().into_iter().filter(|&op| spoils(op)).collect()
}

/// The whole of a pass that rewrites each of them by itself.
pub fn rewrite(module: Op, spoils: fn(Op) -> bool, avoid: fn(Op)) -> Result<(), Failure> {
    spoiled(module, spoils).into_iter().for_each(avoid);
    Ok(())
}
