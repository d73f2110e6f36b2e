//! Every name that a pipeline may hold.

use crate::{bridge, passes, words};
use std::{collections::BTreeMap, sync::LazyLock};

/// `mlir-opt` has this pipeline, and MLIR's libraries do not.
pub const TEST_LOWER_TO_LLVM: &str = "test-lower-to-llvm";

/// `{options}` stands for the named pipeline's own.
pub const TEST_LOWER_TO_LLVM_PASSES: &str = "func.func(convert-vector-to-scf,\
    convert-linalg-to-loops),lower-affine,convert-scf-to-cf,canonicalize,cse,\
    convert-vector-to-llvm{options},func.func(convert-math-to-llvm),expand-strided-metadata,\
    lower-affine,finalize-memref-to-llvm,convert-func-to-llvm,convert-arith-to-llvm,\
    convert-cf-to-llvm,convert-index-to-llvm,convert-ub-to-llvm,reconcile-unrealized-casts";

/// Names from older releases, with `*` for any start, and what does their work today.
const SUCCESSORS: [(&str, &str); 8] = [
    ("*-bufferize", "one-shot-bufferize"),
    ("convert-scf-to-std", "convert-scf-to-cf"),
    ("convert-loop-to-std", "convert-scf-to-cf"),
    ("convert-std-to-llvm", "convert-func-to-llvm"),
    ("convert-memref-to-llvm", "finalize-memref-to-llvm"),
    ("buffer-deallocation", "buffer-deallocation-pipeline"),
    ("sparse-compiler", "sparsifier"),
    ("test-transform-dialect-interpreter", "transform-interpreter"),
];

static SUMMARIES: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    melior::utility::register_all_passes();
    let ours = passes::ALL.iter().map(|pass| (pass.name, pass.summary));
    let ours = ours.chain([(TEST_LOWER_TO_LLVM, "Lower the main dialects to the LLVM dialect")]);
    ours.map(|(name, summary)| (name.into(), summary.into())).chain(bridge::list_passes()).collect()
});

/// Registers upstream's passes.
pub fn load() {
    LazyLock::force(&SUMMARIES);
}

pub fn summary(name: &str) -> Option<&'static str> {
    SUMMARIES.get(name).map(String::as_str)
}

/// The message for a name that is not here.
pub fn unknown(name: &str) -> String {
    let successor = SUCCESSORS.iter().find(|(old, _)| {
        old.strip_prefix('*').map_or(name == *old, |ending| name.ends_with(ending))
    });
    let near = words::did_you_mean(name, SUMMARIES.keys().map(String::as_str));
    let advice = match successor {
        Some((_, new)) => format!(" `{new}` has taken its place."),
        None if name.starts_with("test-") => {
            format!(" `mlir-opt`'s test passes are not part of MLIR's libraries.{near}")
        }
        None => near,
    };
    format!("There is no pass `{name}` in MLIR 22.{advice}")
}
