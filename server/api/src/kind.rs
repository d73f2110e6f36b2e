//! What a diagnostic is about, for programs. Its message is for people, and may change.

use crate::is_default;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// A field of the request has a value that cannot be used.
    BadSetting,
    /// The text is not in the request's `language`.
    WrongLanguage,
    Syntax,
    /// The text is from an earlier MLIR.
    OldSyntax,
    UnknownDialect,
    UnknownOp,
    /// A `tf` op does not take this type.
    NoKernel,
    /// No worker has the toolchain that the request needs.
    NoToolchain,
    /// The verifier refuses the source, or what a pass made.
    InvalidIr,
    /// Its text, its nesting or a pass's options.
    BadPipeline,
    UnknownPass,
    PassFailed,
    /// Ops are left that do not translate to LLVM IR.
    NotLowered,
    /// The LLVM dialect does not become machine code.
    Codegen,
    /// The steps are sound, and lead to nothing that can run here.
    CannotRun,
    /// There is no such function, or a run cannot call it.
    BadEntry,
    BadInput,
    MissingSymbol,
    NoGpu,
    /// A card or the simulation stopped the run.
    GpuFault,
    /// The program did what a checked run stops at.
    CheckFailed,
    /// One of its own assertions, or of a `tf` op's.
    AssertionFailed,
    /// It called `abort` or `exit`, or ended its process.
    Aborted,
    Crash,
    ForbiddenCall,
    OverLimit,
    /// The results could not be checked.
    Unchecked,
    /// A part of the request has no effect.
    Ignored,
    /// Something that MLIR or we have to add.
    Remark,
    /// A fault of the server or of the way to it, and none of the request's.
    Server,
    /// In a link that was stored with no kinds.
    #[default]
    Unspecified,
}

/// What a diagnostic's message names. Which of these it has depends on its [`Kind`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Facts {
    /// A pass, or another step that was under way.
    #[serde(skip_serializing_if = "is_default")]
    pub pass: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub op: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub dialect: Option<String>,
    /// A function or a variable.
    #[serde(skip_serializing_if = "is_default")]
    pub symbol: Option<String>,
    /// A field of the request.
    #[serde(skip_serializing_if = "is_default")]
    pub setting: Option<String>,
    /// A place in `run.inputs`, from 0.
    #[serde(skip_serializing_if = "is_default")]
    pub input: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub limit: Option<Limit>,
    #[serde(skip_serializing_if = "is_default")]
    pub signal: Option<i32>,
    /// Of a crash of the compiler: its calls, innermost first.
    #[serde(skip_serializing_if = "is_default")]
    pub backtrace: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Limit {
    Time,
    Memory,
    Threads,
    Output,
    Trace,
    Source,
    Rewrites,
    Nesting,
    Passes,
    Tensor,
}
