//! What the playground knows, and what a person can do to it.
//!
//! Every action changes one [`State`]. The address, the compile and the panes all follow from it.

pub mod address;
mod catalog;
pub mod command;
pub mod comparison;
mod compilation;
mod draft;
mod execution;
pub mod fields;
mod history;
pub mod inputs;
mod inquiry;
mod listing;
pub mod log;
mod opening;
mod passes;
pub mod rewrites;
pub mod source;
mod state;
mod stepping;
pub mod steps;
pub mod study;
pub mod trail;

pub use catalog::{Catalog, EXAMPLES, Origin};
pub use compilation::{Compilation, Compiled, Phase};
pub use execution::{Execution, Outcome};
pub use history::Visit;
pub use inquiry::{Answer, ask};
pub use listing::{Listing, Listings};
pub use passes::{FIRST_PIPELINE, PLAIN, PLANNERS, Registry};
pub use state::{State, View};

use crate::{client, latest::Latest};
use command::PastedFlags;
use history::History;
use leptos::prelude::*;
use lowerdeck_api::{Function, Kernel, Language, Position, Request, StepIndex};
use std::sync::Arc;
use study::{Study, Subject, Sweeping};

/// So that compiling an expired trace again cannot go round for ever.
const RECOVER_EVERY_MS: f64 = 60_000.0;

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
    pub is_log: Memo<bool>,
    /// What the state asks the server to compile.
    pub request: Memo<Arc<Request>>,
    /// The function that Run calls.
    pub entry: Memo<Option<Function>>,
    pub selected: Memo<Option<StepIndex>>,
    pub compilation: Compilation,
    /// The whole trace of just what the state asks for, once it has come.
    pub current: Memo<Option<Arc<Compiled>>>,
    pub registry: Registry,
    pasted_flags: RwSignal<PastedFlags>,
    pub execution: Execution,
    /// What stands under the inputs. Only a template has more than its values.
    pub study: Memo<Study>,
    /// The last run, if it was of a template and gave outputs.
    pub subject: Memo<Option<Arc<Subject>>>,
    pub sweep: Sweeping,
    pub announcement: RwSignal<Option<Announcement>>,
    /// Set to send a caret somewhere: that of the source, or that of the rewrites.
    pub carets: [RwSignal<Option<Position>>; 2],
    pub history: History,
    /// The name of a log that is on its way to the server.
    pub uploading: RwSignal<Option<String>>,
    upload: Latest,
    /// When an expired trace was last compiled again.
    recovered: StoredValue<f64>,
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
        let is_template = Memo::new(move |_| state.read().is_template());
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
        let request = Memo::new(move |_| Arc::new(state.read().request(|| entry.get())));
        let selected = Memo::new(move |_| {
            let shown = compilation.shown.get()?;
            let found = steps::find(&shown.trace.steps, &state.read().step, shown.finished)?;
            Some(found.max(steps::first(&shown)))
        });

        let current =
            Memo::new(move |_| compilation.finished.get().filter(|it| it.request == request.get()));

        let execution = Execution::default();
        let study = Memo::new(move |_| {
            let State { study, simulate, .. } = *state.read();
            if is_template.get() && study.is_offered(simulate) { study } else { Study::Values }
        });
        let subject = Memo::new(move |_| Subject::of(&*execution.outcome.get()?).map(Arc::new));

        let page = Self {
            catalog,
            state,
            origin,
            is_template,
            is_log: Memo::new(move |_| request.read().language == Language::Log),
            request,
            entry,
            selected,
            compilation,
            current,
            registry: Registry::default(),
            pasted_flags: RwSignal::default(),
            execution,
            study,
            subject,
            sweep: Sweeping::default(),
            announcement,
            carets: Default::default(),
            history,
            uploading: RwSignal::default(),
            upload: Latest::default(),
            recovered: StoredValue::default(),
        };
        let log = Memo::new(move |_| state.read().log.clone());
        Effect::new(move || {
            // Read, since a memo that is only tracked is not computed, and then seems to change.
            _ = (request.get(), log.get());
            page.compile(history.typed_last());
        });
        page.run_after_compiling();
        PastedFlags::follow(page);
        page
    }

    pub fn compile(self, is_typing: bool) {
        let request = self.request.get_untracked();
        match self.state.get_untracked().log {
            Some(id) => self.compilation.recall(request, id),
            None => self.compilation.start(request, is_typing),
        }
    }

    /// Compiles an expired trace again. Gives what to say of any other error.
    fn recover(self, error: &client::Error) -> Option<String> {
        let now = js_sys::Date::now();
        match (error, self.compilation.phase.get_untracked()) {
            (client::Error::Expired, _) if self.state.read_untracked().log.is_some() => {
                Some(compilation::LOG_EXPIRED.into())
            }
            (client::Error::Expired, Phase::Compiling) => None,
            (client::Error::Expired, Phase::Done { .. })
                if now - self.recovered.get_value() > RECOVER_EVERY_MS =>
            {
                self.recovered.set_value(now);
                self.compile(false);
                self.announce("The trace had expired on the server, so it was compiled again.");
                None
            }
            _ => Some(error.to_string()),
        }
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
        self.history.change(visit, |state| {
            let before = state.clone();
            change(state);
            // A line of the old program's steps is another one in the new program's.
            if (&state.source, &state.options, &state.log)
                != (&before.source, &before.options, &before.log)
            {
                state.op.take_if(|op| before.op.as_ref() == Some(op));
                state.value.take_if(|value| before.value.as_ref() == Some(value));
            }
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
