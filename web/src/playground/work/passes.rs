//! Edits the pipeline as a list of passes.

use super::history::History;
use crate::viewer::{Answer, Viewer};
use leptos::prelude::*;
use lowerdeck_api::OptFlags;
use lowerdeck_listing::pipeline::{self, Pass};
use lowerdeck_model::{
    playground::{Action, State, Then, passes},
    trace::{Compiled, View},
};
use std::sync::Arc;

/// What the flags of a pasted command set, which only the server reads.
#[derive(Clone, PartialEq)]
enum Flags {
    Awaited,
    Read(Option<OptFlags>),
}

#[derive(Clone, Copy)]
pub struct Passes {
    history: History,
    current: Memo<Option<Arc<Compiled>>>,
    flags: RwSignal<Flags>,
}

impl Passes {
    pub fn new(history: History, current: Memo<Option<Arc<Compiled>>>) -> Self {
        Self { history, current, flags: RwSignal::new(Flags::Read(None)) }
    }

    /// Keeps the flags current while a view that edits passes is open.
    pub fn follow_flags(self, viewer: Viewer) {
        let is_wanted = Memo::new(move |_| {
            let State { program, viewing, panes, .. } = &*self.history.state().read();
            (panes.edit_passes || viewing.view == View::Candidates)
                && program
                    .options
                    .pipeline
                    .as_deref()
                    .is_some_and(|it| pipeline::read(it).is_none())
        });
        let answer = viewer.command(move || is_wanted.get());
        Effect::new(move || {
            self.flags.set(match &*answer.read() {
                Answer::Unasked | Answer::Awaited if is_wanted.get() => Flags::Awaited,
                answer => Flags::Read(answer.given().map(|command| command.flags.clone())),
            });
        });
    }

    pub fn get(self) -> Option<Vec<Pass>> {
        let state = self.history.state().read();
        passes::of(state.program.options.pipeline.as_deref(), self.current.read().as_deref())
    }

    /// As `get`, once the flags beside them are known too.
    pub fn editable(self) -> Option<Vec<Pass>> {
        self.get().filter(|_| self.flags.get() != Flags::Awaited)
    }

    pub fn edit(self, then: Then, edit: impl FnOnce(&mut Vec<Pass>)) {
        if let (Some(mut passes), Flags::Read(flags)) = untrack(|| (self.get(), self.flags.get())) {
            edit(&mut passes);
            self.history.act(Action::EditPasses(passes, flags, then));
        }
    }
}
