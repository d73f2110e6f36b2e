//! Lowers StableHLO to linalg, tensor and scf.
//!
//! No library has the dialect for this MLIR, so its ops arrive unregistered and in generic form,
//! from a tool that has parsed and verified them. Where the specification leaves a result open, as
//! for a division by zero, it is XLA's.

#![forbid(unsafe_code)]

mod bits;
mod bodies;
mod calls;
mod control;
mod conversions;
mod fourier;
mod hlo;
mod indexing;
mod rules;
mod scalars;
mod shapes;
mod sorting;
mod sums;
mod triangles;

use hlo::Hlo;
use itertools::{Itertools, izip};
use lowerdeck_mlir::{Builder, Failure, Op, Options, Pass, TypeExt, emit_error};

pub const PASS: Pass = Pass {
    name: "stablehlo-to-linalg",
    summary: "Spell out each StableHLO op in linalg, tensor and scf, on integers without signs",
    options: &[],
    run,
};

/// How many kinds of op that cannot be lowered get an error each.
const MAX_ERRORS: usize = 20;

fn run(module: Op, _: &Options) -> Result<(), Failure> {
    let is_hlo = |op: &Op| op.dialect() == "stablehlo";
    let ops = module.walk().into_iter().filter(is_hlo).collect_vec();
    if ops.is_empty() {
        return Ok(());
    }
    ops.iter().for_each(|&op| Hlo(op).note_signs());
    hlo::drop_signs(module);
    // A body that works on scalars is copied by the op that holds it.
    let is_in_a_body = |op: &Op| op.ancestors().any(|it| is_hlo(&it) && !control::is_control(it));
    let ops = ops.into_iter().filter(|op| !is_in_a_body(op) && op.name() != "stablehlo.return");
    for op in ops.collect_vec() {
        let b = Builder::before(op);
        let is_ranked =
            op.operands().iter().chain(&op.results()).all(|it| it.r#type().shape().is_some());
        if let Some(values) = is_ranked.then(|| rules::lower(b, Hlo(op))).flatten() {
            let cast =
                izip!(values, op.results()).map(|(new, old)| b.cast_tensor(new, old.r#type()));
            op.replace(&cast.collect_vec());
        }
    }

    let left = module.walk().into_iter().filter(|op| is_hlo(op) && op.name() != "stablehlo.return");
    let left = left.filter(|op| !is_in_a_body(op)).unique_by(|&op| Hlo(op).title());
    let mut failures = left.take(MAX_ERRORS).map(|op| {
        let types = op.operands().iter().map(|it| it.r#type()).join(", ");
        Failure::at(
            op,
            format!("Lowerdeck has no lowering for `{}` on ({types}).", Hlo(op).title()),
        )
    });
    let Some(first) = failures.next() else { return Ok(()) };
    failures.for_each(|further| emit_error(further.location, &further.message));
    Err(first)
}
