//! Everything that a person has chosen. The address holds all of it.

use super::{inputs, source, steps::Spot, study::Study};
use lowerdeck_api::{ElemType, Function, Kernel, Language, Request, RunRequest, StepKind, Target};
use std::{collections::BTreeMap, sync::Arc};

/// Enough calls for a steady median. The server stops early if they are slow.
pub const DEFAULT_REPEAT: u32 = 100;

/// What stands beside the list of passes.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum View {
    #[default]
    Ir,
    Graph,
    Dialects,
    Candidates,
    Compare,
}

#[derive(Clone, Default, PartialEq)]
pub struct State {
    pub source: Arc<str>,
    /// In place of a source: the trace that the server made of a log, and the name of its file.
    pub log: Option<String>,
    pub log_name: String,
    /// The request, but for its `source` and its `run`.
    pub options: Request,
    pub entry: Option<String>,
    /// As typed, by the parameter's index. The others take [`inputs::suggestion`].
    pub inputs: BTreeMap<usize, String>,
    pub repeat: Option<u32>,
    pub threads: Option<u32>,
    /// A run takes a GPU's kernels to the CPU.
    pub simulate: bool,
    /// A run does without its checks.
    pub skips_checks: bool,
    /// A key of [`super::steps`], or empty for the last MLIR step.
    pub step: String,
    pub view: View,
    pub diff: bool,
    /// The key of the step that a diff starts from, or empty for the step before.
    pub against: String,
    pub side_by_side: bool,
    /// The source is out of sight.
    pub wide: bool,
    /// The list of passes to edit stands in the source's place.
    pub edit_passes: bool,
    /// The op whose way through the steps is lit.
    pub op: Option<Spot>,
    /// The value whose definition and uses are lit.
    pub value: Option<Spot>,
    /// Whose graph to draw. Empty for that of the chosen op.
    pub function: String,
    /// The program that this one is compared with.
    pub baseline: Option<Arc<State>>,
    /// The two are compared by their last steps of this kind, or else by their last MLIR.
    pub compared: Option<StepKind>,
    pub wrap: bool,
    /// Sought in all steps. Each opens at its first line that has it.
    pub follow: String,
    pub whole_word: bool,
    /// List the passes that changed nothing.
    pub unchanged: bool,
    pub study: Study,
    /// The ends of the plot's range, as typed. Empty for the function's own.
    pub plot_from: String,
    pub plot_to: String,
}

impl State {
    pub fn of_kernel(kernel: &Kernel) -> Self {
        let mut types = kernel.types.iter().map(|pair| pair.elem_type);
        let takes_default = types.clone().any(|elem| elem == ElemType::F32);
        let elem_type = types.next().filter(|_| !takes_default);
        let options = Request { elem_type, ..Request::default() };
        Self { source: kernel.source.as_str().into(), options, ..Self::default() }
    }

    /// What is compiled, without how it is looked at.
    pub fn program(&self) -> Self {
        Self { source: self.source.clone(), options: self.options.clone(), ..Self::default() }
    }

    /// Two listings need the room of the source.
    pub fn toggle_side_by_side(&mut self) {
        self.side_by_side = !(self.side_by_side && (self.diff || self.view == View::Compare));
        self.wide = self.side_by_side;
        self.diff |= self.view != View::Compare;
    }

    pub fn is_template(&self) -> bool {
        self.options.language == Language::Mlir && source::is_template(&self.source)
    }

    /// A tile is another thing on each target, so a tuning for one is none for the other.
    pub fn set_target(&mut self, target: Target) {
        let Request { tile_size, unroll_factors, gpu_arch, .. } = &mut self.options;
        (*tile_size, *unroll_factors, *gpu_arch, self.simulate) = Default::default();
        self.options.target = target;
    }

    pub fn elem_type(&self) -> ElemType {
        self.options.elem_type.unwrap_or(ElemType::F32)
    }

    pub fn request(&self, entry: impl Fn() -> Option<Function>) -> Request {
        if self.log.is_some() {
            return Request { language: Language::Log, ..Request::default() };
        }
        let is_template = self.is_template();
        // Specializing is for the inputs' shapes, so only then does a compile need the inputs.
        let entry = self.options.specialize.then(entry).flatten();
        let run = entry.and_then(|entry| self.run_request(Some(&entry)).ok());
        Request {
            source: Some(self.source.to_string()),
            elem_type: is_template.then(|| self.elem_type()),
            output_type: self.options.output_type.filter(|_| is_template),
            specialize: run.is_some(),
            run: run.map(|run| RunRequest { repeat: None, ..run }),
            ..self.options.clone()
        }
    }

    pub fn input_text(&self, entry: &Function, index: usize) -> String {
        self.inputs.get(&index).cloned().unwrap_or_else(|| inputs::suggestion(entry, index))
    }

    pub fn run_request(&self, entry: Option<&Function>) -> Result<RunRequest, String> {
        let inputs = entry.into_iter().flat_map(|entry| {
            entry.inputs.iter().enumerate().map(|(index, parameter)| {
                inputs::parse(&self.input_text(entry, index), parameter)
                    .map_err(|cause| format!("Input {}: {cause}", index + 1))
            })
        });
        Ok(RunRequest {
            entry: entry.map(|entry| entry.name.clone()),
            inputs: inputs.collect::<Result<_, _>>()?,
            // A simulation is not timed, so one call will do.
            repeat: self.repeat.or(Some(DEFAULT_REPEAT)).filter(|_| !self.simulate),
            simulate: self.simulate,
            threads: self.threads,
            checks: self.skips_checks.then_some(false),
            ..RunRequest::default()
        })
    }
}
