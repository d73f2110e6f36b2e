//! `canonicalize` moves an `scf.if` from a while loop's test into its body. If `scf.condition`
//! forwards one result of it twice, the body gets the else-side's value for the second. The other
//! patterns merge such operands, so they go first.
//!
//! <https://github.com/llvm/llvm-project/issues/219456>

use super::fault::Fault;
use lowerdeck_mlir::Op;

pub const FAULT: Fault = Fault {
    mark: "<forwarded-twice>",
    spoils,
    culprits: "canonicalize inline sparsifier",
    way: r#"canonicalize{disable-patterns="(anonymous namespace)::WhileMoveIfDown"}"#,
    pass: None,
};

fn spoils(op: Op) -> bool {
    let chooses = |op: &Op| op.name() == "scf.if" && !op.results().is_empty();
    op.name() == "scf.while"
        && op.results().len() > 1
        && op.body().ops().into_iter().flat_map(Op::walk).any(|op| chooses(&op))
}
