//! Lowers the tf ops whose results' sizes depend on the data. Each checks its operands, measures
//! its results, allocates them and fills them.

mod bincount;
mod ragged_gather;
mod ragged_range;
mod splits;

use lowerdeck_mlir::{Builder, Failure, Op, Options, Pass, TypeExt, Value};

pub const PASS: Pass = Pass {
    name: "tf-to-loops",
    summary: "Write Bincount and the ragged ops as loops that measure a result and then fill it",
    options: &[],
    run,
};

/// Gives the new value of each result.
type Lower = fn(Builder, Op) -> Result<Vec<Value>, Failure>;

const OPS: [(&str, Lower); 3] = [
    ("tf.Bincount", bincount::lower),
    ("tf.RaggedRange", ragged_range::lower),
    ("tf.RaggedGather", ragged_gather::lower),
];

pub fn becomes_loops(op: Op) -> bool {
    OPS.iter().any(|(name, _)| *name == op.name())
}

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    for op in module.walk() {
        let Some((name, lower)) = OPS.iter().find(|(name, _)| *name == op.name()) else { continue };
        if op.results().iter().any(|result| result.r#type().elem_type().is_none()) {
            let message = format!("`{name}` has strings or variants. Run `tf-to-calls` first.");
            return Err(Failure::at(op, message));
        }
        op.replace(&lower(Builder::before(op), op)?);
    }
    Ok(())
}
