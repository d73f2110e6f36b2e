//! Moving among the steps, and choosing things in them.

use super::{
    Playground, Visit,
    steps::{self, Spot},
};
use leptos::prelude::*;
use lowerdeck_api::StepIndex;

impl Playground {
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
        let listed = steps::listed(&shown, selected, all);
        let place = listed.iter().position(|&index| Some(index) == selected).unwrap_or(0);
        if let Some(&index) = listed.get(place.saturating_add_signed(offset)).or(listed.last()) {
            self.select(Visit::Same, index);
        }
    }

    /// From now on, diffs start at this step. None stands for the step before.
    pub fn diff_against(self, base: Option<StepIndex>) {
        let shown = self.compilation.shown.get_untracked();
        let key = shown.zip(base).map(|(shown, base)| steps::key(&shown.trace.steps, base));
        self.change(Visit::New, |state| {
            (state.diff, state.against) = (true, key.unwrap_or_default())
        });
    }

    /// An upgrade of old syntax is read for what it changed.
    pub fn shows_diff(self) -> bool {
        let step = self.compilation.shown.get().zip(self.selected.get());
        let name = step.as_ref().and_then(|(shown, at)| shown.trace.steps.get(*at));
        self.state.read().diff || name.is_some_and(|step| step.name == steps::UPGRADE)
    }

    /// Choosing a thing again lets it go.
    pub fn choose(self, spot: Spot) {
        self.change(Visit::Same, |state| {
            let slot = if spot.value.is_some() { &mut state.value } else { &mut state.op };
            *slot = (slot.as_ref() != Some(&spot)).then_some(spot);
        });
    }

    pub fn choose_nothing(self) {
        self.change(Visit::Same, |state| (state.op, state.value) = (None, None));
    }
}
