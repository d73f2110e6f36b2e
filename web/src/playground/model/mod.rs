//! What the playground knows, and what a person can do to it.
//!
//! Every action changes one [`State`]. The address, the compile and the panes all follow from it.

mod address;
mod catalog;
mod compilation;
mod execution;
pub mod fields;
mod history;
pub mod inputs;
mod listing;
pub mod source;
mod state;
pub mod steps;
pub mod study;

pub use catalog::{Catalog, EXAMPLES, Origin};
pub use compilation::{Compilation, Phase};
pub use execution::{Execution, Outcome};
pub use history::Visit;
pub use listing::{Listing, Listings};
pub use state::State;

use history::History;
use leptos::prelude::*;
use lowerdeck_api::{Fix, Function, Kernel, Position, Request, StepIndex, Trace};
use std::sync::Arc;
use study::{Study, Subject, sweep::Sweep};

#[derive(Clone, PartialEq)]
pub struct Announcement {
    pub text: String,
    /// Back undoes what it tells of.
    pub undoable: bool,
}

#[derive(Clone, Copy)]
pub struct Playground {
    pub catalog: &'static Catalog,
    pub state: ReadSignal<State>,
    /// The built-in text that the source is, while it is unedited.
    pub origin: Memo<Option<Origin>>,
    pub is_template: Memo<bool>,
    /// What the state asks the server to compile.
    pub request: Memo<Arc<Request>>,
    /// The function that Run calls.
    pub entry: Memo<Option<Function>>,
    pub selected: Memo<Option<StepIndex>>,
    pub compilation: Compilation,
    pub execution: Execution,
    /// What stands under the inputs. Only a template has more than its values.
    pub study: Memo<Study>,
    /// The last run, if it was of a template and gave outputs.
    pub subject: Memo<Option<Arc<Subject>>>,
    pub sweep: Sweep,
    pub announcement: RwSignal<Option<Announcement>>,
    /// Set to send the editor's caret somewhere.
    pub caret: RwSignal<Option<Position>>,
    pub history: History,
}

impl Playground {
    pub fn start(kernels: Vec<Kernel>) -> Self {
        let catalog = &*Box::leak(Box::new(Catalog { kernels }));
        let announcement = RwSignal::new(None);
        let history = History::start(catalog, announcement);
        let state = history.state.read_only();
        let compilation = Compilation::default();

        let source = Memo::new(move |_| state.read().source.clone());
        let origin = Memo::new(move |_| catalog.origin_of(&source.read()));
        let is_template = Memo::new(move |_| source::is_template(&source.read()));
        let entry = Memo::new(move |_| {
            let trace = compilation.finished.get()?;
            let named = |name: &Option<String>| {
                trace.trace.functions.iter().find(|f| Some(&f.name) == name.as_ref()).cloned()
            };
            // With no default, a driver is the best guess: it takes nothing, and comes last.
            let driver = || trace.trace.functions.iter().max_by_key(|it| it.inputs.is_empty());
            (named(&state.read().entry).or_else(|| named(&trace.trace.entry)))
                .or_else(|| driver().cloned())
        });
        let request =
            Memo::new(move |_| Arc::new(state.read().request(is_template.get(), || entry.get())));
        let selected = Memo::new(move |_| {
            let shown = compilation.shown.get()?;
            steps::find(&shown.trace.steps, &state.read().step, shown.finished)
        });

        let execution = Execution::default();
        let study =
            Memo::new(move |_| if is_template.get() { state.read().study } else { Study::Values });
        let subject = Memo::new(move |_| Subject::of(&*execution.outcome.get()?).map(Arc::new));

        let page = Self {
            catalog,
            state,
            origin,
            is_template,
            request,
            entry,
            selected,
            compilation,
            execution,
            study,
            subject,
            sweep: Sweep::default(),
            announcement,
            caret: RwSignal::new(None),
            history,
        };
        compilation.follow(request, move || history.typed_last());
        page.run_after_compiling();
        page
    }

    /// Built-in programs run unasked. A person's own may loop for long, so it waits for Run.
    fn run_after_compiling(self) {
        Effect::new(move || {
            let phase = self.compilation.phase.get();
            untrack(|| {
                let compiled = self.compilation.finished.get();
                let runnable = compiled.is_some_and(|compiled| compiled.reaches_machine_code());
                let built_in = runnable && self.origin.get().is_some();
                match phase {
                    Phase::Compiling => self.execution.supersede(),
                    Phase::Done { .. } if built_in || self.execution.is_waiting() => self.run_now(),
                    _ => self.execution.stop(),
                }
            });
        });
    }

    pub fn change(self, visit: Visit, change: impl FnOnce(&mut State)) {
        self.history.change(visit, change);
    }

    pub fn open(self, state: State) {
        self.execution.clear();
        self.change(Visit::New, |old| *old = state);
    }

    pub fn open_kernel(self, kernel: &Kernel) {
        let mut state = State::of_kernel(kernel);
        let old = self.state.get_untracked();
        if kernel.types.iter().any(|pair| Some(pair.elem_type) == old.options.elem_type) {
            state.options.elem_type = old.options.elem_type;
        }
        state.wrap = old.wrap;
        // Staying on the step lets a person leaf through kernels and compare them.
        if self.is_template.get_untracked() {
            (state.step, state.diff, state.study) = (old.step, old.diff, old.study);
        }
        self.open(state);
    }

    pub fn edit_source(self, source: Arc<str>) {
        self.history.keep_as_draft(source.clone());
        self.change(Visit::Typing, |state| state.source = source);
    }

    /// Another program takes the place of this one. Options stay, unless an example set them.
    pub fn replace_source(self, source: Arc<str>) {
        let old = self.state.get_untracked();
        let mut options = Request { part: None, output_type: None, ..old.options };
        if let Some(Origin::Example(example)) = self.origin.get_untracked()
            && options.pipeline == example.state().options.pipeline
        {
            options.pipeline = None;
        }
        self.history.keep_as_draft(source.clone());
        self.open(State { source, options, wrap: old.wrap, ..State::default() });
    }

    pub fn apply(self, fix: &Fix) {
        if let Some(kernel) = fix.kernel.as_ref().and_then(|name| self.catalog.kernel(name)) {
            self.open_kernel(kernel);
        }
        self.change(Visit::New, |State { options, .. }| {
            options.allow_unregistered =
                fix.allow_unregistered.unwrap_or(options.allow_unregistered);
            options.part = fix.part.or(options.part);
            if let Some(pipeline) = &fix.pipeline {
                options.pipeline = (pipeline != "auto").then(|| pipeline.clone());
            }
        });
    }

    pub fn select(self, visit: Visit, index: StepIndex) {
        if let Some(shown) = self.compilation.shown.get_untracked() {
            self.change(visit, |state| state.step = steps::key(&shown.trace.steps, index));
        }
    }

    /// Moves among the steps that are not folded away.
    pub fn step_by(self, offset: isize) {
        let Some(shown) = self.compilation.shown.get_untracked() else { return };
        let (selected, all) =
            (self.selected.get_untracked(), self.state.read_untracked().unchanged);
        let listed = steps::listed(&shown.trace.steps, selected, all);
        let place = listed.iter().position(|&index| Some(index) == selected).unwrap_or(0);
        if let Some(&index) = listed.get(place.saturating_add_signed(offset)).or(listed.last()) {
            self.select(Visit::Same, index);
        }
    }

    /// Makes a step's text the source, and the passes after it the pipeline.
    pub fn continue_from(self, trace: &Trace, step: StepIndex, text: Arc<str>) {
        let mut state = self.state.get_untracked();
        let pipeline = Some(trace.pipeline_after(step));
        state.options =
            Request { pipeline, elem_type: None, output_type: None, part: None, ..state.options };
        self.open(State { source: text, step: "parse".into(), diff: false, ..state });
        let name = &trace.steps[step].name;
        self.announce_undoable(format!("The source is now the IR after {name}."));
    }

    /// Runs once the text in the editor has compiled, since only then is its entry known.
    pub fn run(self) {
        match self.compilation.phase.get_untracked() {
            Phase::Compiling => self.execution.wait(),
            _ => self.run_now(),
        }
    }

    pub fn change_and_run(self, change: impl FnOnce(&mut State)) {
        let before = self.request.get_untracked();
        self.sweep.stop();
        self.change(Visit::New, change);
        // The compile that a new request needs has not begun yet.
        if self.request.get_untracked() == before { self.run() } else { self.execution.wait() }
    }

    fn run_now(self) {
        self.sweep.stop();
        self.execution.start(untrack(|| self.run_request()));
    }

    pub fn run_request(self) -> Result<Request, String> {
        let run = self.state.read().run_request(self.entry.read().as_ref())?;
        Ok(Request { run: Some(run), ..Request::clone(&self.request.read()) })
    }

    pub fn announce(self, text: impl Into<String>) {
        self.announcement.set(Some(Announcement { text: text.into(), undoable: false }));
    }

    pub fn announce_undoable(self, text: String) {
        self.announcement.set(Some(Announcement { text, undoable: true }));
    }
}
