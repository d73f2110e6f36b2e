//! One step of a trace.

use crate::{
    Derived, is_default,
    script::{Schedule, ScriptSize},
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, sync::Arc};

/// A place in [`Trace::steps`]. Step 0 is the source as submitted.
pub type StepIndex = usize;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Step {
    pub name: String,
    pub kind: StepKind,
    /// How far down an MLIR step is. It is no higher than that of the step before.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stage: Option<Stage>,
    pub micros: u64,
    /// The text differs from that of the step before.
    pub changed: bool,
    pub lines: usize,
    /// Ops in MLIR; instructions in LLVM IR and assembly.
    pub ops: usize,
    /// How many ops of each dialect an MLIR step has.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dialects: BTreeMap<String, usize>,
    /// What the pass does, in a line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub summary: String,
    /// The entry of [`Trace::passes`] that made this step.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pass_index: Option<usize>,
    /// The toolchain that made this step, unless that is the MLIR inside.
    #[serde(default, skip_serializing_if = "is_default")]
    pub toolchain: Option<String>,
    /// Inside a named pipeline: this pass, as an entry of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entry: Option<String>,
    /// Inside a named pipeline: those of its passes that come after this one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pending: Vec<String>,
    /// The top-level op of a transform script that made this step. The last that changes anything
    /// has the name of the pass, and each other its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub script_op: Option<String>,
    /// Of the script that this pass has run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sizes: Vec<ScriptSize>,
    /// The script that this pass has written.
    #[serde(default, skip_serializing_if = "is_default")]
    pub schedule: Option<Schedule>,
    /// The derived attributes of its `tf` ops. A step that did not change leaves them out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub derived: Vec<Derived>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: Option<Arc<str>>,
}

impl Step {
    /// Its pass is a script that has more ops to go.
    pub fn is_inside_a_script(&self) -> bool {
        self.script_op.as_ref() == Some(&self.name)
    }
}

/// In the order in which a trace goes through them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum StepKind {
    #[default]
    Source,
    Mlir,
    /// What EmitC becomes, in place of all that follow.
    Cpp,
    LlvmIr,
    Asm,
    Ptx,
}

/// What the code of an MLIR step works on, from the highest to the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Tensors,
    /// Whole buffers, as linalg's ops take them.
    Buffers,
    Loops,
    Llvm,
}
