//! What a checked twin gets while it is MLIR. `docs/internals/checks.md` has the design.

pub mod guards;
mod ledger;
pub mod marks;
mod risk;

pub use ledger::Ledger;
pub use risk::Risk;
