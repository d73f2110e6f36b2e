//! The ways in which another program, or a mended one, takes the place of this one.

use super::{
    Origin, Playground, State, View, Visit, compilation::Compiled, log, rewrites::is_starter,
    source, steps,
};
use leptos::prelude::*;
use lowerdeck_api::{Fix, Kernel, Language, Request, Rewrites, StepIndex};
use std::sync::Arc;

impl Playground {
    pub fn open(self, state: State) {
        self.execution.clear();
        self.upload.cancel();
        self.uploading.set(None);
        self.change(Visit::Open, |old| {
            // Opening another program is how two of them come to be compared.
            let is_comparing =
                old.view == View::Compare && state.log.is_none() && state.baseline.is_none();
            *old = match is_comparing {
                true => State { view: old.view, baseline: old.baseline.take(), ..state },
                false => state,
            };
        });
    }

    pub fn open_kernel(self, kernel: &Kernel) {
        let mut state = State::of_kernel(kernel);
        let old = self.state.get_untracked();
        if kernel.types.iter().any(|pair| Some(pair.elem_type) == old.options.elem_type) {
            state.options.elem_type = old.options.elem_type;
        }
        (state.wrap, state.simulate) = (old.wrap, old.simulate);
        (state.options.target, state.options.gpu_arch) = (old.options.target, old.options.gpu_arch);
        state.options.rewrites = old.options.rewrites.filter(|it| !is_starter(it));
        // Staying on the step lets a person leaf through kernels and compare them.
        if self.is_template.get_untracked() {
            (state.step, state.diff, state.study) = (old.step, old.diff, old.study);
            state.view = old.view;
        }
        self.open(state);
    }

    pub fn edit_source(self, source: Arc<str>) {
        self.change(Visit::Typing, |state| state.source = source);
    }

    /// Another program takes the place of this one. Options stay, unless an example set them.
    pub fn replace_source(self, source: Arc<str>) {
        let is_graph = source::is_graph(&source);
        self.replace_source_in(if is_graph { Language::Graphdef } else { Language::Mlir }, source);
    }

    pub fn replace_source_in(self, language: Language, source: Arc<str>) {
        let State { options, wrap, simulate, .. } = self.state.get_untracked();
        let mut options = Request { part: None, output_type: None, language, ..options };
        if let Some(Origin::Example(example)) = self.origin.get_untracked() {
            let its = example.state().options;
            options.pipeline.take_if(|it| its.pipeline.as_ref() == Some(it));
            options.rewrites.take_if(|it| its.rewrites.as_ref() == Some(it));
        }
        let mut state = State { source, options, wrap, simulate, ..State::default() };
        if language == Language::Graphdef {
            (state.step, state.view) = (steps::IMPORT.into(), View::Graph);
        }
        self.open(state);
    }

    pub fn apply(self, fix: &Fix) {
        if let Some(kernel) = fix.kernel.as_ref().and_then(|name| self.catalog.kernel(name)) {
            self.open_kernel(kernel);
        }
        if fix.language == Some(Language::Log) {
            return log::open_text(self, &self.state.get_untracked().source);
        }
        let mended = fix.source.as_deref().map(Arc::<str>::from);
        // A fix that a run asked for is applied in order to run.
        let outcome = self.execution.outcome.get_untracked();
        let mut offered = outcome.iter().flat_map(|it| &it.errors).map(|it| it.fix.as_deref());
        let runs_again = offered.any(|offered| offered == Some(fix));
        let change = |State { options, source, simulate, .. }: &mut State| {
            *simulate = fix.simulate.unwrap_or(*simulate);
            *source = mended.unwrap_or_else(|| source.clone());
            options.language = fix.language.unwrap_or(options.language);
            options.allow_unregistered =
                fix.allow_unregistered.unwrap_or(options.allow_unregistered);
            options.part = fix.part.or(options.part);
            if let Some(pipeline) = &fix.pipeline {
                options.pipeline = (pipeline != "auto").then(|| pipeline.clone());
            }
        };
        if runs_again {
            self.change_and_run(change)
        } else {
            self.change(Visit::New, change)
        }
        self.announce_undoable(format!("Done: {}", fix.label));
    }

    /// Makes a step's text the source, and the passes after it the pipeline.
    pub fn continue_from(self, compiled: &Compiled, step: StepIndex, text: Arc<str>) {
        let (mut state, trace) = (self.state.get_untracked(), &compiled.trace);
        // A log's passes may be of any compiler, and their options are not known.
        let pipeline = (!compiled.is_log()).then(|| trace.pipeline_after(step));
        (state.log, state.log_name, state.options.language) = Default::default();
        state.options.rewrites.take_if(|_| !pipeline.iter().any(|it| it.contains(Rewrites::PASS)));
        state.options =
            Request { pipeline, elem_type: None, output_type: None, part: None, ..state.options };
        self.open(State { source: text, step: "parse".into(), diff: false, wide: false, ..state });
        let name = &trace.steps[step].name;
        self.announce_undoable(format!("The source is now the IR after {name}."));
    }
}
