//! One run of one of LLVM's programs, for a test, and the flags that it may be given.

use crate::matches;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Program {
    /// A toolchain by its name, or else upstream's `mlir-opt`.
    MlirOpt(Option<String>),
    Translate,
    Opt,
    Llc,
    FileCheck,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Invocation {
    pub program: Program,
    /// Each is `-name` or `-name=value`.
    pub flags: Vec<String>,
    /// The one file that it is given, and may read.
    #[serde(with = "serde_bytes")]
    pub file: Option<Vec<u8>>,
    #[serde(with = "serde_bytes")]
    pub input: Vec<u8>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Invoked {
    #[serde(with = "serde_bytes")]
    pub output: Vec<u8>,
    pub errors: String,
    pub has_failed: bool,
    pub has_crashed: bool,
}

/// None of these flags names a file, a library or a program.
const OF_MLIR: &str = "allow-unregistered-dialect split-input-file output-split-marker \
    verify-diagnostics no-implicit-module mlir-disable-* mlir-elide-* mlir-pretty-debuginfo \
    mlir-print-debuginfo mlir-print-elementsattrs-* mlir-print-ir-after* mlir-print-ir-before* \
    mlir-print-ir-module-scope mlir-print-local-scope mlir-print-op-* mlir-print-skip-regions \
    mlir-print-unique-ssa-ids mlir-print-value-users mlir-print-assume-verified \
    mlir-use-nameloc-as-prefix mlir-diagnostic-verbosity-level";
const OF_MLIR_OPT: &str = "pass-pipeline p verify-each verify-roundtrip verify-region-info \
    dump-pass-pipeline print-pipeline-passes emit-bytecode* elide-resource-data-from-bytecode \
    run-reproducer show-dialects mlir-pass-statistics* mlir-timing* mlir-output-format \
    remarks-filter* remark-policy";
const OF_TRANSLATE: &str = "mlir-to-* import-llvm import-wasm serialize-spirv deserialize-spirv \
    test-* export-smtlib irdl-to-cpp declare-variables-at-top file-id emit-expensive-warnings \
    error-diagnostics-only import-structs-as-literals prefer-unregistered-intrinsics";
const OF_LLVM: &str = "S O0 O1 O2 O3 Os Oz O passes p mtriple march mcpu mattr filetype \
    relocation-model print-pipeline-passes disable-output verify-each";
const OF_FILE_CHECK: &str = "check-prefix check-prefixes comment-prefixes implicit-check-not \
    match-full-lines strict-whitespace ignore-case allow-empty allow-unused-prefixes \
    enable-var-scope allow-deprecated-dag-overlap D* vv dump-input";

impl Program {
    /// In LLVM's folder.
    pub fn file_name(&self) -> &'static str {
        match self {
            Self::MlirOpt(_) => "mlir-opt",
            Self::Translate => "mlir-translate",
            Self::Opt => "opt",
            Self::Llc => "llc",
            Self::FileCheck => "FileCheck",
        }
    }

    /// Besides its passes. Any other flag could load a plugin.
    pub fn takes(&self, flag: &str) -> bool {
        let lists: &[&str] = match self {
            Self::MlirOpt(_) => &[OF_MLIR, OF_MLIR_OPT],
            Self::Translate => &[OF_MLIR, OF_TRANSLATE],
            Self::Opt | Self::Llc => &[OF_LLVM],
            Self::FileCheck => &[OF_FILE_CHECK],
        };
        lists.iter().any(|list| matches(list, flag))
    }
}

impl Invocation {
    /// `cse`, of `--cse` or `-cse=options`.
    pub fn name_of(flag: &str) -> &str {
        flag.trim_start_matches('-').split('=').next().unwrap_or_default()
    }
}
