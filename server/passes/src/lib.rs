//! Our passes for any program. Each is a file, a line in [`LISTED`], and a test in `tests/passes`.
//!
//! A pass sees the layer over MLIR and its own options.

#![forbid(unsafe_code)]

pub mod checks;
pub mod counts;
pub mod cpu;
mod decompose_ops;
mod dense_entry;
mod device;
pub mod drop_layout_maps;
mod erase_schedule;
pub mod faults;
mod folds;
mod free_buffers;
pub mod generic;
pub mod gpu;
pub mod kernel;
pub mod linear;
mod long_sums;
mod lower_expand_shape;
mod lower_packs;
mod marks;
pub mod math_library;
pub mod note_types;
mod overlap;
mod rename_libm_functions;
pub mod schedule;
mod script;
pub mod script_sizes;
mod sharing;
mod small_floats;
mod space;

pub use marks::marks;

use lowerdeck_mlir::Pass;

const LISTED: &[&Pass] = &[
    &kernel::fuse::PASS,
    &kernel::check_integers::PASS,
    &kernel::free_temporaries::PASS,
    &kernel::inline_math::PASS,
    &kernel::return_errors::PASS,
    &cpu::tile::PASS,
    &cpu::vectorize::PASS,
    &cpu::threads::PASS,
    &schedule::fuse::PASS,
    &schedule::naming::PASS,
    &cpu::schedule::script::PASS,
    &cpu::halves::PASS,
    &cpu::loops::PASS,
    &long_sums::PASS,
    &gpu::schedule::script::PASS,
    &gpu::schedule::kernels::PASS,
    &gpu::map_foralls::PASS,
    &gpu::keep_buffers::PASS,
    &gpu::order_loops::PASS,
    &gpu::parallelize::PASS,
    &gpu::split_reductions::PASS,
    &gpu::tile::PASS,
    &gpu::vectorize::PASS,
    &gpu::map_tiles::PASS,
    &gpu::return_errors::PASS,
    &gpu::pass_globals::PASS,
    &gpu::copy_buffers::PASS,
    &gpu::add_streams::PASS,
    &gpu::share_buffers::PASS,
    &gpu::lower_vectors::PASS,
    &small_floats::PASS,
    &free_buffers::PASS,
    &decompose_ops::PASS,
    &dense_entry::PASS,
    &lower_packs::PASS,
    &lower_expand_shape::PASS,
    &drop_layout_maps::PASS,
    &rename_libm_functions::PASS,
    &note_types::PASS,
    &script_sizes::PASS,
    &erase_schedule::PASS,
];

pub fn all() -> impl Iterator<Item = &'static Pass> {
    LISTED.iter().copied().chain(faults::FAULTS.iter().filter_map(|fault| fault.pass.as_ref()))
}
