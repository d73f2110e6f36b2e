//! Every name that a pipeline may hold.

use lowerdeck_api::{Diagnostic, Kind, Rewrites};
use lowerdeck_mlir::{Pass, upstream};
use lowerdeck_text::{pipeline::successor, words};
use std::{collections::BTreeMap, sync::LazyLock};

/// `mlir-opt` has this pipeline, and MLIR's libraries do not.
pub const TEST_LOWER_TO_LLVM: &str = "test-lower-to-llvm";

/// `{options}` stands for the named pipeline's own.
pub const TEST_LOWER_TO_LLVM_PASSES: &str = "func.func(convert-vector-to-scf,\
    convert-linalg-to-loops),lower-affine,convert-scf-to-cf,canonicalize,cse,\
    convert-vector-to-llvm{options},func.func(convert-math-to-llvm),expand-strided-metadata,\
    lower-affine,finalize-memref-to-llvm,convert-func-to-llvm,convert-arith-to-llvm,\
    convert-cf-to-llvm,convert-index-to-llvm,convert-ub-to-llvm,reconcile-unrealized-casts";

static SUMMARIES: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let ours = own_passes().map(|pass| (pass.name, pass.summary));
    let ours = ours.chain([
        (TEST_LOWER_TO_LLVM, "Lower the main dialects to the LLVM dialect"),
        (Rewrites::PASS, "Apply your own PDLL patterns or transform script"),
    ]);
    ours.map(|(name, summary)| (name.into(), summary.into()))
        .chain(upstream::register_passes())
        .collect()
});

pub fn own_passes() -> impl Iterator<Item = &'static Pass> {
    let fronts = lowerdeck_tensorflow::passes::ALL
        .iter()
        .copied()
        .chain([&lowerdeck_stablehlo::PASS, &lowerdeck_tensors::PASS]);
    fronts.chain(lowerdeck_passes::all())
}

pub fn own(name: &str) -> Option<&'static Pass> {
    own_passes().find(|pass| pass.name == name)
}

pub fn is_own(name: &str) -> bool {
    own(name).is_some()
}

/// Registers upstream's passes.
pub fn load() {
    LazyLock::force(&SUMMARIES);
}

pub fn summary(name: &str) -> Option<&'static str> {
    SUMMARIES.get(name).map(String::as_str)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    SUMMARIES.keys().map(String::as_str)
}

/// The name that was surely meant, if this one is a slip of the keys.
pub fn meant(name: &str) -> Option<&'static str> {
    let name = name.get(..100).unwrap_or(name).to_lowercase().replace('_', "-");
    let distances = names().map(|known| (strsim::damerau_levenshtein(&name, known), known));
    distances.min().filter(|&(distance, _)| distance <= (name.len() / 5).clamp(1, 3)).map(|it| it.1)
}

/// The error for a name that is not here.
pub fn unknown(name: &str) -> Diagnostic {
    let near = words::did_you_mean(name, names().chain(["auto", "plain"]));
    let advice = match successor(name) {
        Some(new) => format!(" `{new}` has taken its place."),
        None if name.starts_with("test-") => {
            format!(" `mlir-opt`'s test passes are not part of MLIR's libraries.{near}")
        }
        None => near,
    };
    let message = format!("There is no pass `{name}` in MLIR 22.{advice}");
    Diagnostic::error(Kind::UnknownPass, message).of_pass(name)
}
