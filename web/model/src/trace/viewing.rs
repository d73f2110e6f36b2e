//! How a person is looking at a trace, and the ways to look otherwise.

use super::{Compiled, Spot, Standing, steps};
use crate::visit::Visit;
use lowerdeck_api::StepIndex;

/// What stands beside the list of passes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum View {
    #[default]
    Ir,
    Graph,
    Dialects,
    Candidates,
    Compare,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Viewing {
    /// A key of [`steps`], or empty for the first pass that changes anything.
    pub step: String,
    pub view: View,
    pub diff: bool,
    /// The key of the step that a diff starts from, or empty for the step before.
    pub against: String,
    pub side_by_side: bool,
    pub wrap: bool,
    /// List the passes that changed nothing.
    pub unchanged: bool,
    /// Sought in all steps. Each opens at its first line that has it.
    pub follow: String,
    pub whole_word: bool,
    /// The op whose way through the steps is lit.
    pub op: Option<Spot>,
    /// The value whose definition and uses are lit.
    pub value: Option<Spot>,
    /// Whose graph to draw. Empty for that of the chosen op.
    pub function: String,
}

/// All that the viewer asks of its frame.
#[derive(Clone, Debug, PartialEq)]
pub enum Look {
    /// At the step of this key.
    At(String),
    /// Likewise, on the way to another. Back does not stop there.
    Past(String),
    Through(View),
    /// From now on, diffs start at the step of this key.
    Against(String),
    Flip(Toggle),
    /// Choosing a thing again lets it go.
    Choose(Spot),
    ChooseNothing,
    Find(String),
    Draw(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Toggle {
    Diff,
    SideBySide,
    Wrap,
    Unchanged,
    WholeWord,
}

impl Viewing {
    pub fn apply(&mut self, look: Look) -> Visit {
        let visit = match look {
            Look::At(_) | Look::Through(_) | Look::Against(_) | Look::Draw(_) => Visit::New,
            Look::Flip(Toggle::Diff | Toggle::SideBySide) => Visit::New,
            _ => Visit::Same,
        };
        match look {
            Look::At(key) | Look::Past(key) => self.step = key,
            Look::Through(view) => self.view = view,
            Look::Against(key) => (self.diff, self.against) = (true, key),
            Look::Flip(Toggle::Diff) => self.diff ^= true,
            Look::Flip(Toggle::SideBySide) => {
                let is_comparing = self.view == View::Compare;
                self.side_by_side = !(self.side_by_side && (self.diff || is_comparing));
                self.diff |= !is_comparing;
            }
            Look::Flip(Toggle::Wrap) => self.wrap ^= true,
            Look::Flip(Toggle::Unchanged) => self.unchanged ^= true,
            Look::Flip(Toggle::WholeWord) => self.whole_word ^= true,
            Look::Choose(spot) => {
                let slot = if spot.value.is_some() { &mut self.value } else { &mut self.op };
                *slot = (slot.as_ref() != Some(&spot)).then_some(spot);
            }
            Look::ChooseNothing => (self.op, self.value) = (None, None),
            Look::Find(text) => self.follow = text,
            Look::Draw(function) => self.function = function,
        }
        visit
    }

    pub fn show_change(&mut self, step: String) {
        (self.step, self.view) = (step, View::Ir);
        self.apply(Look::Against(String::new()));
    }

    pub fn is_on(&self, toggle: Toggle) -> bool {
        match toggle {
            Toggle::Diff => self.diff,
            Toggle::SideBySide => self.side_by_side,
            Toggle::Wrap => self.wrap,
            Toggle::Unchanged => self.unchanged,
            Toggle::WholeWord => self.whole_word,
        }
    }

    /// An upgrade of old syntax is read for what it changed. A link's lines may be any of its text.
    pub fn shows_diff(&self, compiled: &Compiled, index: StepIndex) -> bool {
        let step = compiled.trace.steps.get(index);
        let is_upgrade = step.is_some_and(|step| step.name == steps::UPGRADE);
        self.diff || (is_upgrade && compiled.standing != Standing::Stored)
    }

    /// The key of a step so many rows from the selected one, or of the nearest that there is.
    pub fn step_by(&self, compiled: &Compiled, rows: isize) -> Option<String> {
        let selected = compiled.find(&self.step);
        let listed = compiled.listed(selected, self.unchanged);
        let place = listed.iter().position(|&index| Some(index) == selected).unwrap_or(0);
        let index = listed.get(place.saturating_add_signed(rows)).or(listed.last())?;
        Some(compiled.key(*index))
    }
}
