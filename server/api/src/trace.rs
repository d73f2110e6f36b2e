//! What comes back for a request.

use crate::{Derived, DeviceCode, Function, GpuRun, Language, Tensor, is_default};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, sync::Arc};

/// A place in [`Trace::steps`]. Step 0 is the source as submitted.
pub type StepIndex = usize;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Trace {
    pub id: String,
    pub status: Status,
    pub toolchain: String,
    /// What really ran. Sent back, it gives the same steps.
    pub pipeline: String,
    /// The pipeline again, one entry for each pass or named pipeline: `func.func(cse)`.
    #[serde(default)]
    pub passes: Vec<String>,
    pub steps: Vec<Step>,
    pub diagnostics: Vec<Diagnostic>,
    /// The functions that the source defines.
    #[serde(default)]
    pub functions: Vec<Function>,
    /// The function that a run calls unless it names another.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entry: Option<String>,
    /// The source's own `RUN:` command, to offer as its `pipeline`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub run_line: Option<String>,
    /// The steps came from the cache, with the times of when they were made.
    #[serde(default)]
    pub cached: bool,
    /// Present if the trace reached PTX.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gpu: Option<DeviceCode>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub run: Option<Run>,
}

impl Trace {
    /// The pipeline that takes an MLIR step's text the rest of the way.
    pub fn pipeline_after(&self, step: StepIndex) -> String {
        Self::pipeline_of(&self.passes_after(step))
    }

    /// That pipeline's entries.
    pub fn passes_after(&self, step: StepIndex) -> Vec<String> {
        let step = self.steps.get(step);
        let pending = step.map_or(&[][..], |step| &step.pending);
        let next = step.and_then(|step| step.pass_index).map_or(0, |index| index + 1);
        [pending, self.passes.get(next..).unwrap_or_default()].concat()
    }

    /// Roughly the bytes that it takes in memory, where a step that changed nothing shares its text.
    pub fn size(&self) -> usize {
        let texts = self.steps.iter().filter(|step| step.changed).flat_map(|step| &step.text);
        let said = self.diagnostics.iter().map(|diagnostic| {
            let mended = diagnostic.fix.as_ref().and_then(|fix| fix.source.as_ref());
            diagnostic.message.len() + mended.map_or(0, String::len)
        });
        let run = self.run.iter().map(|run| {
            run.stdout.len() + run.stderr.len() + run.tensors().map(Tensor::size).sum::<usize>()
        });
        let records = self.steps.len() + self.functions.len();
        texts.map(|text| text.len()).chain(said).chain(run).sum::<usize>() + 512 * records
    }

    pub fn without_text(mut self) -> Self {
        self.steps.iter_mut().for_each(|step| step.text = None);
        self
    }

    pub fn pipeline_of(passes: &[String]) -> String {
        format!("builtin.module({})", passes.join(","))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Ok,
    Error,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Step {
    pub name: String,
    pub kind: StepKind,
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
    /// Inside a named pipeline: those of its passes that come after this one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pending: Vec<String>,
    /// The derived attributes of its `tf` ops. A step that did not change leaves them out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub derived: Vec<Derived>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: Option<Arc<str>>,
}

/// In the order in which a trace goes through them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum StepKind {
    #[default]
    Source,
    Mlir,
    LlvmIr,
    Asm,
    Ptx,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// The step that raised it. A pass that fails leaves no step, so this may be one past the last.
    #[serde(default, skip_serializing_if = "is_default")]
    pub step: Option<StepIndex>,
    /// In the source as submitted, from 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub line: Option<usize>,
    /// In characters, from 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub column: Option<usize>,
    /// The place is in the request's `rewrites`, not in its source.
    #[serde(default, skip_serializing_if = "is_default")]
    pub in_rewrites: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fix: Option<Box<Fix>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// A line and a column of the source, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// A way out of a diagnostic: fields to set in the request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Fix {
    /// For a button: "Allow unregistered dialects".
    pub label: String,
    #[serde(skip_serializing_if = "is_default")]
    pub allow_unregistered: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub pipeline: Option<String>,
    /// The whole source, mended.
    #[serde(skip_serializing_if = "is_default")]
    pub source: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub language: Option<Language>,
    /// A built-in template to use in place of the source.
    #[serde(skip_serializing_if = "is_default")]
    pub kernel: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub part: Option<usize>,
    /// The field of `run`.
    #[serde(skip_serializing_if = "is_default")]
    pub simulate: Option<bool>,
}

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        let (step, line, column) = (None, None, None);
        Self {
            severity,
            message: message.into(),
            step,
            line,
            column,
            in_rewrites: false,
            fix: None,
        }
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    pub fn at(self, position: Option<Position>) -> Self {
        Self { line: position.map(|p| p.line), column: position.map(|p| p.column), ..self }
    }

    pub fn with_fix(self, fix: Fix) -> Self {
        Self { fix: Some(Box::new(fix)), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Run {
    pub device: Device,
    /// Empty if the call failed.
    pub outputs: Vec<Tensor>,
    /// The memref arguments that the call changed, as it left them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub written: Vec<WrittenArgument>,
    /// What the first call printed, also if it then failed.
    pub stdout: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stderr: String,
    /// The call passed its checks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub checked: bool,
    pub nanos: Nanos,
    /// How many calls were timed; fewer than `repeat` if they took too long.
    #[serde(default)]
    pub calls: u32,
    /// How many threads a kernel could use.
    #[serde(default)]
    pub threads: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gpu: Option<GpuRun>,
}

impl Run {
    /// The outputs, and then the arguments that the call changed.
    pub fn tensors(&self) -> impl Iterator<Item = &Tensor> {
        self.outputs.iter().chain(self.written.iter().map(|argument| &argument.tensor))
    }

    pub fn tensors_mut(&mut self) -> impl Iterator<Item = &mut Tensor> {
        self.outputs.iter_mut().chain(self.written.iter_mut().map(|argument| &mut argument.tensor))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct WrittenArgument {
    /// Its place among the inputs, from 0.
    pub index: usize,
    pub tensor: Tensor,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Device {
    #[default]
    Cpu,
    Gpu,
    SimulatedGpu,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Nanos {
    pub min: u64,
    pub median: u64,
}

/// One line of `POST /api/v1/compile/stream`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Progress {
    /// The first line. A step's text resolves under this id as soon as the step is announced.
    Started {
        id: String,
    },
    Step(Step),
    /// The last line.
    Done(Box<Trace>),
}

/// The body of every 4xx and 5xx answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ErrorBody {
    pub error: String,
}
