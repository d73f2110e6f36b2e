//! Asks where the chosen op, and the sought text, are in each step.

use super::{
    Frame,
    inquiry::{Answer, Inquirer, Question},
};
use crate::client::escaped;
use leptos::prelude::*;
use lowerdeck_api::{Occurrences, Provenance, StepIndex};
use lowerdeck_model::trace::{
    Viewing, steps,
    trail::{self, Trail},
};

/// The pause in typing after which to search.
const PAUSE_MS: u32 = 200;

#[derive(Clone, Copy)]
pub struct Trails {
    pub(super) provenance: ReadSignal<Answer<Provenance>>,
    pub(super) occurrences: ReadSignal<Answer<Occurrences>>,
    pub(super) of_op: Memo<Option<Trail>>,
    pub(super) of_text: Memo<Option<Trail>>,
}

impl Trails {
    pub(super) fn follow(frame: Frame, viewing: Memo<Viewing>, inquirer: Inquirer) -> Self {
        let provenance = inquirer.ask::<Provenance>(0, move || {
            let (compiled, op) = (frame.current.get()?, viewing.read().op.clone()?);
            let step =
                steps::exactly(&compiled.trace.steps, &op.step).filter(|_| !compiled.is_log())?;
            Some(Question::Replay(compiled, step, format!("provenance?line={}", op.line)))
        });
        let occurrences = inquirer.ask::<Occurrences>(PAUSE_MS, move || {
            let (compiled, viewing) = (frame.shown.get()?, viewing.read());
            let query = format!("text={}&word={}", escaped(&viewing.follow), viewing.whole_word);
            let is_sought = compiled.is_finished() && !viewing.follow.is_empty();
            is_sought.then(|| Question::Route(format!("traces/{}/find?{query}", compiled.trace.id)))
        });
        let of_op = Memo::new(move |_| {
            let Answer::Given(answer, steps) = &*provenance.read() else { return None };
            Some(trail::of_op(
                &*frame.shown.get()?,
                &answer.steps[..answer.steps.len().min(*steps)],
            ))
        });
        let of_text = Memo::new(move |_| {
            Some(trail::of_text(&*frame.shown.get()?, &occurrences.read().given()?.steps))
        });
        Self { provenance, occurrences, of_op, of_text }
    }

    /// The lines of a step that the chosen op came from or became. Its `own` line comes first.
    pub fn lines(self, step: StepIndex, own: Option<usize>) -> Vec<usize> {
        let answer = self.provenance.read();
        let related = match &*answer {
            Answer::Given(answer, steps) if step < *steps => answer.steps.get(step),
            _ => None,
        };
        let related = related.iter().flat_map(|it| &it.lines).filter(|&&line| Some(line) != own);
        own.iter().chain(related).copied().collect()
    }
}
