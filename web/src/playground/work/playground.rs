//! The running playground. The compile, the run and the viewer all follow from its state.

use super::{
    Phase,
    announcement::Announcer,
    asking::Asking,
    compilation::Compilation,
    execution::{Execution, Outcome},
    history::History,
    passes::Passes,
    study::{Subject, Sweeping},
};
use crate::{
    latest::Latest,
    viewer::{Frame, Viewer},
};
use leptos::prelude::*;
use lowerdeck_api::{
    Diagnostic, Function, Position, Profile, Request, Toolchain, question::TestReport,
};
use lowerdeck_model::{
    playground::{Action, Catalog, Origin, State, Study, Then},
    trace::{Compiled, Listing},
};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Playground {
    pub catalog: &'static Catalog,
    pub state: ReadSignal<State>,
    /// The built-in text that the source is, while it is unedited.
    pub origin: Memo<Option<Origin>>,
    pub is_template: Memo<bool>,
    pub is_log: Memo<bool>,
    /// What the state asks the server to compile.
    pub request: Memo<Arc<Request>>,
    /// The function that Run calls.
    pub entry: Memo<Option<Function>>,
    pub compilation: Compilation,
    /// The whole trace of just what the state asks for, once it has come.
    pub current: Memo<Option<Arc<Compiled>>>,
    pub viewer: Viewer,
    pub passes: Passes,
    pub execution: Execution,
    /// The last run is of an earlier text, or of other inputs.
    pub is_run_stale: Memo<bool>,
    /// Of the last run, while that is of the program on screen.
    pub profile: Memo<Option<Arc<Profile>>>,
    /// A transform script with sizes to search has run.
    pub is_scripted: Memo<bool>,
    /// What stands under the inputs.
    pub study: Memo<Study>,
    /// The last run, if it was of a template and gave outputs.
    pub subject: Memo<Option<Arc<Subject>>>,
    pub sweep: Sweeping,
    /// The test that the source is, while it is one, and the verdicts on its lines.
    pub testing: RwSignal<Option<Asking<TestReport>>>,
    pub checks: RwSignal<Vec<Diagnostic>>,
    pub announcer: Announcer,
    /// Set to send a caret somewhere: that of the source, or that of the rewrites.
    pub carets: [RwSignal<Option<Position>>; 2],
    pub history: History,
    /// The name of a log that is on its way to the server.
    pub uploading: RwSignal<Option<String>>,
    pub(super) upload: Latest,
}

impl Playground {
    /// At the `given` state, or else at that of the address.
    pub fn start(catalog: &'static Catalog, given: Option<State>) -> Self {
        let announcer = Announcer::default();
        let history = History::start(catalog, given, announcer);
        let state = history.state();
        let compilation = Compilation::default();

        let source = Memo::new(move |_| state.read().program.source.clone());
        let origin = Memo::new(move |_| catalog.origin_of(&source.read()));
        let is_template = Memo::new(move |_| state.read().program.is_template());
        let entry = Memo::new(move |_| {
            let trace = compilation.finished.get()?;
            let named = |name: &Option<String>| {
                trace.trace.functions.iter().find(|f| Some(&f.name) == name.as_ref()).cloned()
            };
            // With no default, a driver is the best guess: it takes nothing, and comes last.
            let driver = || trace.trace.functions.iter().max_by_key(|it| it.inputs.is_empty());
            (named(&state.read().call.entry).or_else(|| named(&trace.trace.entry)))
                .or_else(|| driver().cloned())
        });
        let request = Memo::new(move |_| Arc::new(state.read().request(|| entry.get())));
        let current =
            Memo::new(move |_| compilation.finished.get().filter(|it| it.request == request.get()));

        let execution = Execution::default();
        let is_run_stale = Memo::new(move |_| {
            execution.outcome.get().is_some_and(|it| !it.is_of(&run_request(state, entry, request)))
        });
        let profile = Memo::new(move |_| {
            let (outcome, compiled) = (execution.outcome.get()?, current.get()?);
            let [ran, shown] = [outcome.request.as_ref().ok()?, &compiled.request]
                .map(|it| Request { run: None, ..it.clone() });
            outcome.run.as_ref()?.profile.clone().filter(|_| ran == shown).map(Arc::new)
        });
        let is_scripted = Memo::new(move |_| {
            compilation
                .finished
                .get()
                .is_some_and(|it| it.trace.steps.iter().any(|it| !it.sizes.is_empty()))
        });
        let study = Memo::new(move |_| {
            let (study, simulate) = (state.read().panes.study, state.read().call.simulate);
            if study.is_offered(is_template.get(), is_scripted.get(), simulate) {
                study
            } else {
                Study::Values
            }
        });
        let subject = Memo::new(move |_| Subject::of(&*execution.outcome.get()?).map(Arc::new));

        let passes = Passes::new(history, current);
        let take_candidate = move |(list, index): (_, Option<usize>)| {
            passes.edit(index.map_or(Then::SelectLast, Then::ShowChange), |passes| *passes = list);
        };
        let viewing = Signal::derive(move || state.read().viewing.clone());
        let on_look = Callback::new(move |look| history.act(Action::Look(look)));
        let viewer = Viewer::start(Frame {
            current: current.into(),
            profile: profile.into(),
            shapes: Signal::derive(move || state.read().call.shapes(entry.read().as_ref()?)),
            on_error: Some(Callback::new(move |error| compilation.recover(error, announcer))),
            on_candidate: Some(Callback::new(take_candidate)),
            ..Frame::new(compilation.shown.into(), viewing, on_look)
        });
        Effect::new(move || {
            let chosen = state.read().program.options.toolchain.clone();
            // A trace that ends before its first step does not say whose it would have been.
            let found = compilation.finished.get().filter(|it| it.trace.steps.len() > 1);
            let recognised = found.map(|it| it.trace.tool.as_ref().map(|it| it.name.clone()));
            let tool =
                chosen.map(|it| Some(it).filter(|it| it != Toolchain::BUILTIN)).or(recognised);
            tool.filter(|it| *it != viewer.registry.tool.get_untracked())
                .into_iter()
                .for_each(|it| viewer.registry.tool.set(it));
        });
        passes.follow_flags(viewer);
        let log = Memo::new(move |_| state.read().log.id.clone());
        Effect::new(move || compilation.start(request.get(), log.get(), history.typed_last()));
        let page = Self {
            catalog,
            state,
            origin,
            is_template,
            is_log: Memo::new(move |_| state.read().is_log()),
            request,
            entry,
            compilation,
            current,
            viewer,
            passes,
            execution,
            is_run_stale,
            profile,
            is_scripted,
            study,
            subject,
            sweep: Sweeping::default(),
            testing: RwSignal::default(),
            checks: RwSignal::default(),
            announcer,
            carets: Default::default(),
            history,
            uploading: RwSignal::default(),
            upload: Latest::default(),
        };
        page.run_after_compiling();
        page
    }

    pub fn act(self, action: Action) {
        if action.opens() {
            self.execution.clear();
            self.upload.cancel();
            self.uploading.set(None);
        }
        self.history.act(action);
    }

    /// Built-in programs run unasked, and so does a template whose study is open. Anything else
    /// may loop for long, so it waits for Run.
    fn run_after_compiling(self) {
        let is_studied =
            Memo::new(move |_| self.is_template.get() && self.study.get().needs_a_run());
        let is_runnable = move || self.current.get().is_some_and(|it| it.reaches_machine_code());
        Effect::new(move || {
            let lacks_a_run = || self.execution.outcome.read().is_none() || self.is_run_stale.get();
            let is_due = || is_runnable() && lacks_a_run() && !self.execution.is_busy();
            if self.study.get().needs_a_run() && untrack(|| is_studied.get() && is_due()) {
                self.run();
            }
        });
        Effect::new(move || {
            let phase = self.compilation.phase.get();
            untrack(|| {
                let is_unasked = is_runnable() && (self.origin.get().is_some() || is_studied.get());
                match phase {
                    Phase::Compiling => self.execution.supersede(),
                    Phase::Done { .. } if is_unasked || self.execution.is_waiting() => {
                        self.run_now()
                    }
                    _ => self.execution.stop(),
                }
            });
        });
    }

    /// Runs once the text in the editor has compiled, since only then is its entry known.
    pub fn run(self) {
        match self.compilation.phase.get_untracked() {
            _ if self.is_log.get_untracked() => {}
            Phase::Compiling => self.execution.wait(),
            _ => self.run_now(),
        }
    }

    pub fn act_and_run(self, action: Action) {
        let before = self.request.get_untracked();
        self.sweep.stop();
        self.act(action);
        // The compile that a new request needs has not begun yet.
        if self.request.get_untracked() == before { self.run() } else { self.execution.wait() }
    }

    fn run_now(self) {
        self.sweep.stop();
        self.execution.start(untrack(|| self.run_request()), false);
    }

    pub fn profile_now(self) {
        self.sweep.stop();
        self.execution.start(untrack(|| self.run_request()), true);
    }

    pub fn run_request(self) -> Result<Request, String> {
        run_request(self.state, self.entry, self.request)
    }

    /// The last run, while it is of what the page asks for.
    pub fn current_run(self) -> Option<Arc<Outcome>> {
        self.execution.outcome.get().filter(|_| !self.is_run_stale.get())
    }

    /// The step on screen, while it is of what the page asks for.
    pub fn current_listing(self) -> Option<Arc<Listing>> {
        let (listing, current) = (self.viewer.selected_listing()?, self.current.get()?);
        let is_done = matches!(self.compilation.phase.get(), Phase::Done { .. });
        (is_done && listing.compiled.trace.id == current.trace.id).then_some(listing)
    }
}

fn run_request(
    state: ReadSignal<State>,
    entry: Memo<Option<Function>>,
    request: Memo<Arc<Request>>,
) -> Result<Request, String> {
    let run = state.read().call.request(entry.read().as_ref())?;
    Ok(Request { run: Some(run), ..Request::clone(&request.read()) })
}
