//! Our passes. Each is a file, a line in [`LISTED`], and a test in `tests/passes`.

mod decompose_ops;
mod drop_layout_maps;
mod erase_schedule;
pub mod faults;
mod flat;
mod free_buffers;
mod generic;
pub mod gpu;
mod kernel_check_integers;
mod kernel_free_temporaries;
mod kernel_fuse;
mod kernel_inline_math;
mod kernel_return_errors;
mod kernel_threads;
mod kernel_tile;
mod kernel_vectorize;
mod lower_expand_shape;
mod lower_packs;
mod math_library;
mod rename_libm_functions;
mod script;
mod space;
pub mod symbols;
mod tf_broadcast;
mod tf_specialize;
mod tf_to_calls;
mod tf_to_linalg;
mod tf_to_loops;
mod tfg_inline_calls;
mod tfg_lift_graph;
mod tfg_order;
mod tfg_to_tf;

pub use drop_layout_maps::{DROP_LAYOUT_MAPS, defies_normalizing};
pub use kernel_check_integers::needs_check;
pub use kernel_free_temporaries::temporaries;
pub use kernel_inline_math::{INLINED_MATH, is_library_math};
pub use kernel_tile::INDEPENDENT;
pub use math_library::is_pasted;
pub use rename_libm_functions::{RENAMED, hides_library};
pub use tf_specialize::shapes_option;
pub use tf_to_calls::{becomes_calls, needs_handles};
pub use tf_to_linalg::becomes_linalg;
pub use tf_to_loops::becomes_loops;
pub use tfg_to_tf::lowers_node;

use crate::{
    ir::{Location, Op},
    words,
};
use std::{collections::HashMap, ops::RangeInclusive};

/// Those for templates come first, in the order in which they run.
const LISTED: &[&Pass] = &[
    &tfg_lift_graph::PASS,
    &tfg_inline_calls::PASS,
    &tfg_to_tf::PASS,
    &tf_specialize::PASS,
    &tf_broadcast::PASS,
    &tf_to_linalg::PASS,
    &kernel_fuse::PASS,
    &tf_to_calls::PASS,
    &tf_to_loops::PASS,
    &kernel_check_integers::PASS,
    &kernel_free_temporaries::PASS,
    &kernel_tile::PASS,
    &kernel_inline_math::PASS,
    &kernel_vectorize::PASS,
    &kernel_threads::PASS,
    &kernel_return_errors::PASS,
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
    &free_buffers::PASS,
    &decompose_ops::PASS,
    &lower_packs::PASS,
    &lower_expand_shape::PASS,
    &drop_layout_maps::PASS,
    &rename_libm_functions::PASS,
    &erase_schedule::PASS,
];

/// A pass on a whole module.
pub struct Pass {
    pub name: &'static str,
    /// What the page shows beside the step.
    pub summary: &'static str,
    /// Each option's name, default and meaning.
    pub options: &'static [(&'static str, &'static str, &'static str)],
    pub run: fn(Op, &Options) -> Result<(), Failure>,
}

pub fn all() -> impl Iterator<Item = &'static Pass> {
    LISTED.iter().copied().chain(faults::FAULTS.iter().filter_map(|fault| fault.pass.as_ref()))
}

pub fn find(name: &str) -> Option<&'static Pass> {
    all().find(|pass| pass.name == name)
}

/// Why a pass cannot do its work.
pub struct Failure {
    pub location: Location,
    pub message: String,
}

impl Failure {
    fn at(op: Op, message: impl Into<String>) -> Self {
        Self { location: op.location(), message: message.into() }
    }
}

pub struct Options(HashMap<&'static str, String>);

impl Options {
    /// Reads `name=value name=value`.
    pub fn parse(pass: &Pass, text: &str) -> Result<Self, String> {
        let defaults = pass.options.iter().map(|&(name, default, _)| (name, default.to_owned()));
        let mut values: HashMap<_, _> = defaults.collect();
        for option in text.split_whitespace() {
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            *values.get_mut(name).ok_or_else(|| {
                let known = pass.options.iter().map(|(name, ..)| format!("`{name}`"));
                let known =
                    if pass.options.is_empty() { "none".into() } else { words::list(known, "and") };
                format!("`{}` has no option `{name}`. It has {known}.", pass.name)
            })? = value.to_owned();
        }
        Ok(Self(values))
    }

    fn text(&self, name: &str) -> &str {
        &self.0[name]
    }

    /// As in MLIR's passes, the name alone stands for `true`.
    fn flag(&self, name: &str, module: Op) -> Result<bool, Failure> {
        match self.text(name) {
            "" | "true" => Ok(true),
            "false" => Ok(false),
            _ => Err(Failure::at(module, format!("`{name}` is `true` or `false`."))),
        }
    }

    fn number(&self, name: &str, range: RangeInclusive<u64>, module: Op) -> Result<u64, Failure> {
        let number = self.text(name).parse().ok().filter(|number| range.contains(number));
        let (low, high) = range.into_inner();
        number.ok_or_else(|| {
            Failure::at(module, format!("`{name}` is a number from {low} to {high}."))
        })
    }
}
