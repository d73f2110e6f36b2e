//! The ways round upstream's passes that give a wrong answer, which `auto` and `plain` take.
//!
//! Each is a file, a row of [`FAULTS`], and a case in `tests/cases` that shows the fault. When that
//! case stops showing it, all three can go.

mod apart;
mod complex_functions;
mod contract_kind;
mod empty_at_the_end;
mod empty_reduction;
mod fault;
mod finite_start;
mod forwarded_twice;
mod growing_stack;
mod hidden_sizes;
mod index_carry;
mod lanes;
mod lost_digits;
mod masked_extreme;
mod narrow_lanes;
mod narrow_shape;
mod negated_dividend;
mod partial_write;
mod racing_reduce;
mod reductions;
mod rounded_twice;
mod several_axes;
mod shared_results;
mod sizeless_constant;
mod skipped_quantizing;
mod sparse_hoisting;
mod splat_constant;
mod splat_global;
mod stepped_unit;
mod strided_gather;
mod unfused;
mod unit_reduction;
mod unlowered_classes;
mod unseen_loops;
mod wide_mask;
mod wide_switch;

pub use fault::Fault;

use lowerdeck_mlir::Op;

/// Of those that are due before one pass, the first goes first.
pub const FAULTS: &[&Fault] = &[
    &skipped_quantizing::FAULT,
    &negated_dividend::FAULT,
    &empty_reduction::FAULT,
    &unit_reduction::FAULT,
    &sizeless_constant::FAULT,
    &forwarded_twice::FAULT,
    &finite_start::FAULT,
    &splat_constant::FAULT,
    &sparse_hoisting::FAULT,
    &empty_at_the_end::FAULT,
    &partial_write::FAULT,
    &shared_results::FAULT,
    &unseen_loops::FAULT,
    &contract_kind::FAULT,
    &masked_extreme::FAULT,
    &narrow_lanes::FAULT,
    &strided_gather::FAULT,
    &unfused::FAULT,
    &rounded_twice::FAULT,
    &unlowered_classes::FAULT,
    &index_carry::FAULT,
    &several_axes::FAULT,
    &racing_reduce::FAULT,
    &wide_mask::FAULT,
    &wide_switch::FAULT,
    &narrow_shape::FAULT,
    &stepped_unit::FAULT,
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
