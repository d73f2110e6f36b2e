//! A viewer at work: what its parts share, and what its frame may read.

use super::{
    Frame,
    inquiry::{Answer, Inquirer, Question},
    listings::Listings,
    registry::Registry,
    trails::Trails,
};
use leptos::prelude::*;
use lowerdeck_api::{OptCommand, StepIndex};
use lowerdeck_model::trace::{Listing, Look, Toggle, Viewing};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Viewer {
    pub(super) frame: Frame,
    pub viewing: Memo<Viewing>,
    pub selected: Memo<Option<StepIndex>>,
    /// The selected step, once its text has come. The one before stays until then.
    pub listing: ReadSignal<Option<Arc<Listing>>>,
    pub trails: Trails,
    pub registry: Registry,
    pub(super) failure: ReadSignal<Option<String>>,
    pub(super) inquirer: Inquirer,
    pub(super) is_log: Memo<bool>,
    /// The text to find, and whether as a whole word.
    pub(super) sought: Memo<(String, bool)>,
    /// Which line with that text is the one in sight.
    pub(super) matched: RwSignal<usize>,
}

impl Viewer {
    /// It ends with the view that calls this.
    pub fn start(frame: Frame) -> Self {
        let viewing = Memo::new(move |_| frame.viewing.get());
        let selected = Memo::new(move |_| frame.shown.get()?.find(&viewing.read().step));
        let (listings, inquirer) =
            (Listings::follow(frame, viewing, selected), Inquirer::new(frame));
        Self {
            frame,
            viewing,
            selected,
            listing: listings.current.read_only(),
            trails: Trails::follow(frame, viewing, inquirer),
            registry: Registry::default(),
            failure: listings.failure.read_only(),
            inquirer,
            is_log: Memo::new(move |_| frame.shown.get().is_some_and(|it| it.is_log())),
            sought: Memo::new(move |_| (viewing.read().follow.clone(), viewing.read().whole_word)),
            matched: RwSignal::new(0),
        }
    }

    pub fn look(self, look: Look) {
        self.frame.on_look.run(look);
    }

    pub fn select(self, index: StepIndex) {
        self.look(Look::At(self.key(index)));
    }

    /// Moves among the steps that are not folded away.
    pub fn step_by(self, rows: isize) {
        let key = untrack(|| self.viewing.read().step_by(&*self.frame.shown.get()?, rows));
        key.into_iter().for_each(|key| self.look(Look::Past(key)));
    }

    /// None while that of another step is still on screen.
    pub fn selected_listing(self) -> Option<Arc<Listing>> {
        self.listing.get().filter(|it| Some(it.index) == self.selected.get())
    }

    pub fn shows_diff(self) -> bool {
        let step = self.frame.shown.get().zip(self.selected.get());
        let viewing = self.viewing.read();
        step.map_or(viewing.diff, |(shown, index)| viewing.shows_diff(&shown, index))
    }

    pub fn is_on(self, toggle: Toggle) -> Signal<bool> {
        let viewing = self.viewing;
        Signal::derive(move || viewing.read().is_on(toggle))
    }

    /// The server's reading of the trace as an `mlir-opt` command, while it is wanted.
    pub fn command(
        self,
        is_wanted: impl Fn() -> bool + Send + Sync + 'static,
    ) -> ReadSignal<Answer<OptCommand>> {
        self.inquirer.ask(0, move || {
            let compiled = self.frame.current.get().filter(|it| is_wanted() && !it.is_log())?;
            Some(Question::Route(format!("traces/{}/command", compiled.trace.id)))
        })
    }

    pub(super) fn key(self, index: StepIndex) -> String {
        self.frame.shown.get_untracked().map(|shown| shown.key(index)).unwrap_or_default()
    }
}
