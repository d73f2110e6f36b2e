//! Which of these passes an op is for, where its name does not tell.

use crate::{
    cpu::{halves, tile::INDEPENDENT},
    dense_entry,
    drop_layout_maps::defies_normalizing,
    faults, gpu,
    kernel::{check_integers::needs_check, free_temporaries::temporaries},
    long_sums,
    math_library::is_library_math,
    rename_libm_functions::hides_library,
    schedule::{self, named},
    small_floats,
};
use lowerdeck_mlir::{Op, Type};

/// As the planner's rules name them. `types` are those that the op takes and gives.
pub fn marks(op: Op, types: &[Type]) -> impl Iterator<Item = &'static str> + use<> {
    let (name, is_math) = (op.name(), is_library_math(op));
    [
        ("<temporary>", !temporaries(op).is_empty()),
        ("<library-math>", is_math),
        ("<library-call>", is_math && name == "func.call"),
        ("<independent-loop>", name == "scf.for" && op.attribute(INDEPENDENT).is_some()),
        ("<unnormalizable-memref>", defies_normalizing(op, types)),
        ("<integer-division>", needs_check(op)),
        ("<schedulable>", schedule::may_be_worth(op)),
        ("<scheduled>", named::is_named(op)),
        ("<scheduled-half>", halves::applies(op)),
        (
            "<scheduled-module>",
            name == "builtin.module" && op.attribute(named::SCHEDULED).is_some(),
        ),
        ("<sparse-entry>", dense_entry::applies(op)),
        ("<long-sum>", long_sums::applies(op)),
        ("<small-float-arithmetic>", small_floats::applies(op)),
        ("<libm-name>", hides_library(op)),
    ]
    .into_iter()
    .filter_map(|(mark, applies)| applies.then_some(mark))
    .chain(gpu::mark(op))
    .chain(faults::marks(op))
}
