//! What each action makes of a state.

use super::{
    Action, Catalog, Log, Origin, Program, State, Then, fields::FIELDS, passes,
    rewrites::is_starter,
};
use crate::{
    drafts::is_written_over,
    trace::{Look, Toggle, View, steps},
    visit::Visit,
};
use lowerdeck_api::{
    Fix, Kernel, Language, OptFlags, Request, RewriteLanguage, Rewrites, Toolchain, TypePair,
    script::Schedule,
};
use lowerdeck_listing::pipeline::{self, Pass};
use std::sync::Arc;

impl State {
    /// The next state, and how it stands to this one in the history.
    pub fn after(&self, action: Action, catalog: &'static Catalog) -> (Self, Visit) {
        let mut next = self.clone();
        let visit = next.apply(action, catalog);
        // A line of the old program's steps is another one in the new program's.
        if (&next.program, &next.log.id) != (&self.program, &self.log.id) {
            next.viewing.op.take_if(|op| self.viewing.op.as_ref() == Some(op));
            next.viewing.value.take_if(|value| self.viewing.value.as_ref() == Some(value));
        }
        (next, visit)
    }

    fn apply(&mut self, action: Action, catalog: &'static Catalog) -> Visit {
        use Action::*;
        let mut visit = match action {
            _ if action.opens() => Visit::Open,
            TypeSource(_) | TypeRewrites(_) | TypeInput(..) => Visit::Typing,
            TypePipeline(_) | TypeBaselinePipeline(_) => Visit::Typing,
            EditPasses(..) => Visit::Edit,
            StartComparing | FlipWide | ClosePassEditor | ShowRun => Visit::Same,
            _ => Visit::New,
        };
        let Self { program, call, viewing, panes, .. } = self;
        let options = &mut program.options;
        match action {
            Look(look) => visit = self.look(look),
            ShowChange(step) => viewing.show_change(step),

            Open(state) => self.open(*state),
            OpenKernel(kernel) => self.open(self.with_kernel(kernel)),
            OpenText(language, source) => self.open(self.with_text(language, source, catalog)),
            OpenLog(log, step) => self.open(self.with_log(log, step)),
            Continue(source, pipeline) => self.open(self.continued(source, pipeline)),
            Mend(fix) => self.mend(*fix),

            TypeSource(source)
                if is_written_over(&program.source, &source)
                    && matches!(catalog.origin_of(&program.source), Some(Origin::Example(_))) =>
            {
                self.open(self.with_text(Language::Mlir, source, catalog));
                visit = Visit::Open;
            }
            TypeSource(source) => program.source = source,
            TypeRewrites(text) => options.rewrites.get_or_insert_default().text = text,
            TypePipeline(pipeline) | PickPipeline(pipeline) => options.pipeline = pipeline,
            TypeBaselinePipeline(pipeline) => {
                self.baseline.get_or_insert_with(|| program.clone()).options.pipeline = pipeline;
            }
            TypeInput(index, text) | FillInput(index, text) => _ = call.inputs.insert(index, text),

            EditPasses(passes, flags, then) => self.set_passes(&passes, flags, then),
            UseRewrites(rewrites) => {
                options.rewrites = Some(rewrites);
                (viewing.step, viewing.diff) = (Rewrites::PASS.into(), true);
                (viewing.against, viewing.follow) = Default::default();
            }
            OwnSchedule(Schedule { script, pipeline }) => {
                options.pipeline = Some(pipeline);
                let rewrites = Rewrites { language: RewriteLanguage::Transform, text: script };
                visit = self.apply(UseRewrites(rewrites), catalog);
            }
            DropRewrites => options.rewrites = None,

            Set(field, text) => _ = (field.set)(self, &text),
            // A tile is another thing on each target, so a tuning for one is none for the other.
            PickTarget(target) => {
                (options.tile_size, options.unroll_factors, options.gpu_arch) = Default::default();
                (options.target, call.simulate) = (target, false);
            }
            PickElemType(elem_type) => {
                options.elem_type = elem_type;
                drop_unfit_output(program, catalog);
            }
            Tune(tuning) => tuning.set_in(options),
            FlipGeneric => options.print.generic ^= true,

            PickEntry(name) => (call.entry, call.inputs) = (Some(name), Default::default()),
            SetInputs(texts) => call.inputs.extend(texts),
            FlipSimulate => call.simulate ^= true,

            StartComparing => _ = self.baseline.get_or_insert_with(|| program.clone()),
            CompareWithToolchain(name) => {
                let options = Request { toolchain: Some(name), ..options.clone() };
                self.baseline = Some(Program { options, source: program.source.clone() });
                viewing.view = View::Compare;
            }
            KeepAsBaseline => self.baseline = Some(program.clone()),
            Swap => {
                if let Some(baseline) = self.baseline.replace(program.clone()) {
                    *program = baseline;
                }
            }

            PickStudy(study) => panes.study = study,
            FlipWide => panes.wide ^= true,
            FlipPassEditor => panes.edit_passes ^= true,
            ClosePassEditor => panes.edit_passes = false,
            ShowRun => (panes.edit_passes, panes.wide) = (false, false),
        }
        visit
    }

    fn look(&mut self, look: Look) -> Visit {
        let splits = look == Look::Flip(Toggle::SideBySide);
        let visit = self.viewing.apply(look);
        // Two listings need the room of the source.
        if splits {
            self.panes.wide = self.viewing.side_by_side;
        }
        visit
    }

    fn open(&mut self, mut other: Self) {
        // Opening another program is how two of them come to be compared.
        if self.viewing.view == View::Compare && !other.is_log() && other.baseline.is_none() {
            (other.viewing.view, other.baseline) = (View::Compare, self.baseline.take());
        }
        *self = other;
    }

    /// Another program, with what a person would choose alike for any.
    fn with_program(&self, program: Program) -> Self {
        let mut state = Self::from(program);
        (state.viewing.wrap, state.call.simulate) = (self.viewing.wrap, self.call.simulate);
        state
    }

    fn with_kernel(&self, kernel: &Kernel) -> Self {
        let mut state = self.with_program(Program::of_kernel(kernel));
        let (old, options) = (&self.program.options, &mut state.program.options);
        if kernel.types.iter().any(|pair| Some(pair.elem_type) == old.elem_type) {
            options.elem_type = old.elem_type;
        }
        (options.target, options.gpu_arch) = (old.target, old.gpu_arch.clone());
        options.rewrites = old.rewrites.clone().filter(|it| !is_starter(it));
        // Staying on the step lets a person leaf through kernels and compare them.
        if self.program.is_template() {
            let (old, viewing) = (&self.viewing, &mut state.viewing);
            (viewing.step, viewing.diff, viewing.view) = (old.step.clone(), old.diff, old.view);
            state.panes.study = self.panes.study;
        }
        state
    }

    fn with_text(&self, language: Language, source: Arc<str>, catalog: &'static Catalog) -> Self {
        let mut own = self.clone();
        if let Some(Origin::Example(example)) = catalog.origin_of(&self.program.source) {
            let its = example.state();
            let rewrites = own.program.options.rewrites.take();
            for field in FIELDS.iter().filter(|it| (it.get)(self) == (it.get)(&its)) {
                _ = (field.set)(&mut own, "");
            }
            own.program.options.rewrites =
                rewrites.filter(|it| its.program.options.rewrites.as_ref() != Some(it));
        }
        let options =
            Request { part: None, output_type: None, language, ..own.program.options.clone() };
        let mut state = own.with_program(Program { source, options });
        if language == Language::Graphdef {
            (state.viewing.step, state.viewing.view) = (steps::IMPORT.into(), View::Graph);
        }
        state
    }

    fn with_log(&self, log: Log, step: String) -> Self {
        let mut state = Self { log, ..Self::default() };
        (state.viewing.step, state.viewing.wrap) = (step, self.viewing.wrap);
        state
    }

    fn continued(&self, source: Arc<str>, pipeline: Option<String>) -> Self {
        let mut state = Self { log: Log::default(), ..self.clone() };
        let options = &mut state.program.options;
        options.rewrites.take_if(|_| !pipeline.iter().any(|it| it.contains(Rewrites::PASS)));
        // A step that came after the tool's has only our passes ahead of it.
        let names = |text: &Option<String>, word| text.iter().any(|it| it.contains(word));
        let was_handed_over = options.pipeline.is_none()
            || ["auto", "plain", Toolchain::HAND_OVER]
                .into_iter()
                .any(|it| names(&options.pipeline, it));
        options.toolchain.take_if(|_| was_handed_over && !names(&pipeline, Toolchain::HAND_OVER));
        (options.language, options.elem_type, options.output_type, options.part) =
            Default::default();
        (options.pipeline, state.program.source) = (pipeline, source);
        (state.viewing.step, state.viewing.diff, state.panes.wide) = ("parse".into(), false, false);
        state
    }

    fn mend(&mut self, fix: Fix) {
        let Program { source, options } = &mut self.program;
        self.call.simulate = fix.simulate.unwrap_or(self.call.simulate);
        *source = fix.source.map_or_else(|| source.clone(), Arc::from);
        options.language = fix.language.unwrap_or(options.language);
        options.allow_unregistered = fix.allow_unregistered.unwrap_or(options.allow_unregistered);
        options.part = fix.part.or(options.part);
        if let Some(pipeline) = fix.pipeline {
            options.pipeline = (pipeline != "auto").then_some(pipeline);
        }
    }

    fn set_passes(&mut self, passes: &[Pass], flags: Option<OptFlags>, then: Then) {
        let (options, viewing) = (&mut self.program.options, &mut self.viewing);
        if let Some(flags) = flags {
            (options.allow_unregistered, options.print) = (flags.allow_unregistered, flags.print);
            (options.part, options.split_marker) = (flags.part, flags.split_marker);
            (options.opt_level, options.llvm_passes) = (flags.opt_level, flags.llvm_passes);
        }
        options.pipeline = Some(pipeline::write(passes));
        match then {
            Then::Stay => {}
            Then::Select(index) => viewing.step = passes::step_of(passes, index),
            Then::ShowChange(index) => viewing.show_change(passes::step_of(passes, index)),
            Then::SelectLast => viewing.step = steps::LAST.into(),
        }
    }
}

/// An unedited kernel has only some pairs of types.
fn drop_unfit_output(program: &mut Program, catalog: &'static Catalog) {
    if let Some(Origin::Kernel(kernel)) = catalog.origin_of(&program.source) {
        let elem_type = program.elem_type();
        let is_unfit =
            |&mut output_type: &mut _| !kernel.types.contains(&TypePair { elem_type, output_type });
        program.options.output_type.take_if(is_unfit);
    }
}
