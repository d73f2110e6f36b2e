//! Where a chosen op, or a sought text, appears, changes and goes over the steps.

use super::{Answer, Playground, ask, steps};
use crate::client::escaped;
use leptos::prelude::*;
use lowerdeck_api::{Occurrences, Provenance, StepIndex};
use std::sync::Arc;

/// The pause in typing after which to search.
const PAUSE_MS: u32 = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Turn {
    Appears,
    Changes,
    Goes,
}

impl Turn {
    pub fn name(self) -> &'static str {
        match self {
            Self::Appears => "appears",
            Self::Changes => "changes",
            Self::Goes => "goes",
        }
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Presence {
    /// Of an op's lines, or of a text's matches.
    pub count: usize,
    /// The names of the ops on those lines.
    pub ops: Vec<String>,
    pub turn: Option<Turn>,
}

/// One for each step.
pub type Trail = Arc<[Presence]>;

#[derive(Clone, Copy)]
pub struct Trails {
    pub provenance: ReadSignal<Answer<Provenance>>,
    pub occurrences: ReadSignal<Answer<Occurrences>>,
    pub of_op: Memo<Option<Trail>>,
    pub of_text: Memo<Option<Trail>>,
}

impl Trails {
    pub fn follow(page: Playground) -> Self {
        let provenance = ask::<Provenance>(page, 0, move || {
            let (trace, op) = (&page.current.get()?.trace, page.state.read().op.clone()?);
            let step = steps::exactly(&trace.steps, &op.step).filter(|_| !page.is_log.get())?;
            Some(format!("traces/{}/steps/{step}/provenance?line={}", trace.id, op.line))
        });
        let occurrences = ask::<Occurrences>(page, PAUSE_MS, move || {
            let (compiled, state) = (page.compilation.shown.get()?, page.state.read());
            let query = format!("text={}&word={}", escaped(&state.follow), state.whole_word);
            let is_sought = compiled.finished && !state.follow.is_empty();
            is_sought.then(|| format!("traces/{}/find?{query}", compiled.trace.id))
        });
        let of_op = Memo::new(move |_| {
            let answer = provenance.read().given()?;
            let steps = answer.steps.iter().map(|it| (it.step, it.lines.len(), it.ops.clone()));
            trail(page, steps, |a, b| (a.count, &a.ops) != (b.count, &b.ops))
        });
        let of_text = Memo::new(move |_| {
            let answer = occurrences.read().given()?;
            trail(page, answer.steps.iter().map(|it| (it.step, it.count, Vec::new())), |_, _| false)
        });
        Self { provenance, occurrences, of_op, of_text }
    }

    /// The chosen op's name without its dialect: `sqrt`. Among the many ops that one may become,
    /// those with this word in their names are the likeliest to do its work.
    pub fn mnemonic(self) -> Option<String> {
        let trail = self.of_op.get()?;
        let ops =
            trail.iter().map(|it| &it.ops).filter(|ops| !ops.is_empty()).min_by_key(|it| it.len());
        Some(ops?[0].rsplit('.').next()?.to_lowercase())
    }

    /// The lines of a step that the chosen op came from or became.
    pub fn related(self, step: StepIndex) -> Vec<usize> {
        let answer = self.provenance.read().given();
        let related = answer.iter().flat_map(|it| &it.steps).find(|it| it.step == step);
        related.map(|it| it.lines.clone()).unwrap_or_default()
    }
}

fn trail(
    page: Playground,
    found: impl Iterator<Item = (StepIndex, usize, Vec<String>)>,
    differ: fn(&Presence, &Presence) -> bool,
) -> Option<Trail> {
    let shown = page.compilation.shown.get()?;
    let mut trail = vec![Presence::default(); shown.trace.steps.len()];
    for (step, count, ops) in found.filter(|found| found.0 >= steps::first(&shown)) {
        *trail.get_mut(step)? = Presence { count, ops, turn: None };
    }
    let mut before = Presence::default();
    for here in &mut trail {
        here.turn = match (before.count, here.count) {
            (0, 0) => None,
            (0, _) => Some(Turn::Appears),
            (_, 0) => Some(Turn::Goes),
            _ => differ(&before, here).then_some(Turn::Changes),
        };
        before = here.clone();
    }
    Some(trail.into())
}
