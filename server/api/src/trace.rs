//! What comes back for a request.

use crate::{
    DeviceCode, Diagnostic, Function, GpuRun, Profile, Step, StepIndex, Tensor, Toolchain, Work,
    is_default,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Trace {
    pub id: String,
    pub status: Status,
    /// The release of the MLIR inside.
    pub toolchain: String,
    /// The `*-opt` program that made the first steps, if one did.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tool: Option<Toolchain>,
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
    /// In a trace that a question has left: its [`crate::question::Answer`].
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<crate::question::Answer>"))]
    pub answer: Option<serde_json::Value>,
}

impl Trace {
    /// The function that a run of this `entry` calls.
    pub fn called(&self, entry: Option<&str>) -> Option<&Function> {
        let name = entry.or(self.entry.as_deref())?.trim_start_matches('@');
        self.functions.iter().find(|it| it.name == name)
    }

    /// Which compilers made it: `MLIR 22.1.8`, after the tool's name and version if there was one.
    pub fn made_by(&self) -> String {
        let tool = self.tool.as_ref().map(|it| format!("{} ({}) and ", it.name, it.version));
        format!("{}MLIR {}", tool.unwrap_or_default(), self.toolchain)
    }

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

    /// The entries that lead to an MLIR step's text, unless that is inside a script.
    pub fn passes_through(&self, step: StepIndex) -> Vec<String> {
        let Some(last @ Step { pass_index: Some(at), .. }) = self.steps.get(step) else {
            return Vec::new();
        };
        let whole = self.passes.iter().take(at + usize::from(last.pending.is_empty()));
        let begun = self.steps[..=step].iter().filter(|it| it.pass_index == last.pass_index);
        let begun = begun.filter(|_| !last.pending.is_empty()).filter_map(|it| it.entry.as_ref());
        whole.chain(begun).cloned().collect()
    }

    /// For a step at which functions have lost their types: a pipeline that leads to its text with
    /// those noted, so that the text can be run as a source.
    pub fn pipeline_to_resume(&self, step: StepIndex) -> Option<String> {
        let lowers = |pass: &str| {
            ["func-to-llvm", "convert-to-llvm", "gpu-to-llvm"].iter().any(|it| pass.contains(it))
        };
        let mut passes = self.passes_through(step);
        let at = passes.iter().position(|it| lowers(it)).filter(|_| self.tool.is_none())?;
        passes.insert(at, "note-function-types".into());
        Some(Self::pipeline_of(&passes))
    }

    pub fn first_error(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|it| it.is_error())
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
    /// Other jobs ran during its timed calls, or it was stopped for them, so its times may be too long.
    #[serde(default, skip_serializing_if = "is_default")]
    pub crowded: bool,
    pub nanos: Nanos,
    /// How many calls were timed; fewer than `repeat` if they took too long.
    #[serde(default)]
    pub calls: u32,
    /// How many threads a kernel could use.
    #[serde(default)]
    pub threads: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gpu: Option<GpuRun>,
    /// Absent if the call failed or was simulated.
    #[serde(default, skip_serializing_if = "is_default")]
    pub work: Option<Work>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub profile: Option<Profile>,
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

/// The header in which a client may name itself, for a share of its own where many have one address.
pub const CLIENT_HEADER: &str = "lowerdeck-client";

/// One line of `POST /api/v1/compile/stream`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Progress {
    /// The first line. A step's text resolves under this id as soon as the step is announced.
    Started {
        id: String,
    },
    /// Only for a client that names itself: its job is this far from a slot, or at 0 has one again.
    Waiting {
        place: usize,
    },
    Step(Box<Step>),
    /// The last line.
    Done(Box<Trace>),
}

/// The body of every 4xx and 5xx answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ErrorBody {
    pub error: String,
}
