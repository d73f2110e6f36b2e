//! A step as it is on screen: its text, or a diff that ends in it.

use super::Compiled;
use lowerdeck_api::{Step, StepIndex};
use lowerdeck_listing::{Diff, Outline, Side, Syntax};
use std::sync::{Arc, OnceLock};

/// Its heading and its text change together.
pub struct Listing {
    pub compiled: Arc<Compiled>,
    pub index: StepIndex,
    pub text: Arc<str>,
    pub base: Option<Base>,
    outlines: [OnceLock<Outline>; 2],
}

/// Where a diff starts.
pub struct Base {
    /// The listing's own trace, but in a comparison.
    pub compiled: Arc<Compiled>,
    pub index: StepIndex,
    pub diff: Arc<Diff>,
}

impl Listing {
    pub fn new(
        compiled: Arc<Compiled>,
        index: StepIndex,
        text: Arc<str>,
        base: Option<Base>,
    ) -> Self {
        Self { compiled, index, text, base, outlines: Default::default() }
    }

    pub fn step(&self) -> &Step {
        &self.compiled.trace.steps[self.index]
    }

    pub fn syntax(&self) -> Syntax {
        self.compiled.syntax(self.index)
    }

    pub fn key(&self) -> String {
        self.compiled.key(self.index)
    }

    /// The start of the diff, if that is in another trace.
    pub fn foreign_base(&self) -> Option<&Base> {
        self.base.as_ref().filter(|base| base.compiled != self.compiled)
    }

    /// Each step of its trace that is on screen, with its text.
    pub fn sides(&self) -> impl Iterator<Item = (Side, StepIndex, &str)> {
        let own = self.base.as_ref().filter(|base| base.compiled == self.compiled);
        let old = own.map(|base| (Side::Old, base.index, &*base.diff.old));
        [(Side::New, self.index, &*self.text)].into_iter().chain(old)
    }

    /// Read when it is first asked for.
    pub fn outline(&self, side: Side) -> &Outline {
        let text = self.sides().find(|it| it.0 == side).map_or("", |it| it.2);
        self.outlines[side as usize].get_or_init(|| Outline::of(text, self.syntax()))
    }
}
