//! The ways round upstream's passes that give a wrong answer, which `auto` and `plain` take.
//!
//! Each is a file, a row of [`FAULTS`], and a case in `tests/cases` that shows the fault. When that
//! case stops showing it, all three can go.

mod apart;
mod complex_functions;
mod contract_kind;
mod empty_reduction;
mod fault;
mod finite_start;
mod forwarded_twice;
mod growing_stack;
mod lanes;
mod lost_digits;
mod masked_extreme;
mod narrow_lanes;
mod narrow_shape;
mod negated_dividend;
mod reductions;
mod skipped_quantizing;
mod sparse_hoisting;
mod splat_constant;
mod splat_global;
mod strided_gather;
mod wide_mask;
mod wide_switch;

pub use fault::Fault;

use crate::ir::Op;

/// Of those that are due before one pass, the first goes first.
pub const FAULTS: &[&Fault] = &[
    &skipped_quantizing::FAULT,
    &negated_dividend::FAULT,
    &empty_reduction::FAULT,
    &forwarded_twice::FAULT,
    &finite_start::FAULT,
    &splat_constant::FAULT,
    &sparse_hoisting::FAULT,
    &contract_kind::FAULT,
    &masked_extreme::FAULT,
    &narrow_lanes::FAULT,
    &strided_gather::FAULT,
    &wide_mask::FAULT,
    &wide_switch::FAULT,
    &narrow_shape::FAULT,
    &growing_stack::FAULT,
    &complex_functions::FAULT,
    &lost_digits::FAULT,
    &splat_global::FAULT,
];

/// For the census: the faults that would spoil an op.
pub fn marks(op: Op) -> impl Iterator<Item = &'static str> {
    let faults = if op.dialect() == "llvm" { &[] } else { FAULTS };
    faults.iter().filter(move |fault| (fault.spoils)(op)).map(|fault| fault.mark)
}
