//! An open link, and where its reader is in it.

use super::{Lines, Passage, Place, View, passage::first_step, sentence, store};
use crate::{latest::Latest, playground::model::Visit, site::entry::Move};
use leptos::prelude::*;
use lowerdeck_api::{
    StepIndex, StepKind,
    link::{Link, Note},
};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Reader {
    link: StoredValue<Arc<Link>>,
    pub place: RwSignal<Place>,
    pub step: Memo<StepIndex>,
    /// Stays until the next has come.
    pub passage: RwSignal<Option<Arc<Passage>>>,
    pub failure: RwSignal<Option<String>>,
    /// List the passes that changed nothing.
    pub unchanged: RwSignal<bool>,
    /// The line of the rewrites that a diagnostic has led to.
    pub rewrites_line: RwSignal<Option<usize>>,
    /// The note that is being written.
    pub draft: RwSignal<String>,
    notice: RwSignal<Option<String>>,
    sharing: Latest,
}

impl Reader {
    pub fn start(
        link: Arc<Link>,
        place: RwSignal<Place>,
        notice: RwSignal<Option<String>>,
        draft: RwSignal<String>,
    ) -> Self {
        let (steps, opening) = (first_step(&link)..link.trace.steps.len(), opening_step(&link));
        let step = Memo::new(move |_| {
            place.read().step.filter(|it| steps.contains(it)).unwrap_or(opening)
        });
        let named = place.read_untracked().step;
        if let Some(named) = named.filter(|&named| named != step.get_untracked()) {
            notice.set(Some(format!("This link has no step {named} to show; this is {opening}.")));
        }
        let (passage, failure, unchanged, rewrites_line) = Default::default();
        let (link, sharing) = (StoredValue::new(link), Latest::scoped());
        let reader = Self {
            link,
            place,
            step,
            passage,
            failure,
            unchanged,
            rewrites_line,
            draft,
            notice,
            sharing,
        };

        let view = Memo::new(move |_| place.read().view.clone());
        let task = Latest::scoped();
        Effect::new(move || {
            let (step, view) = (step.get(), view.get());
            task.start(async move {
                let loaded = Passage::load(reader.link(), step, &view).await;
                failure.set(loaded.as_ref().err().map(|error| sentence(&error.to_string())));
                passage.set(loaded.ok().map(Arc::new));
            });
        });
        reader
    }

    pub fn link(self) -> Arc<Link> {
        self.link.get_value()
    }

    /// With its step spelled out, for an address that goes to someone else.
    pub fn exact_place(self) -> Place {
        let (id, step) = (self.link().id.clone(), Some(self.step.get_untracked()));
        Place { id, step, ..self.place.get_untracked() }
    }

    pub fn go(self, visit: Visit, change: impl FnOnce(&mut Place)) {
        let mut place =
            Place { step: Some(self.step.get_untracked()), ..self.place.get_untracked() };
        let before = place.clone();
        change(&mut place);
        let how = match visit {
            Visit::New if place != before => Move::Push,
            _ => Move::Replace,
        };
        place.address().put_in_history(how);
        self.notice.set(None);
        self.place.set(place);
    }

    pub fn select(self, visit: Visit, step: StepIndex) {
        self.go(visit, |place| {
            place.lines = place.lines.filter(|_| place.step == Some(step));
            place.step = Some(step);
        });
    }

    /// In the IR view, where no line is left out.
    pub fn visit(self, step: StepIndex, line: usize) {
        self.go(Visit::New, |place| {
            (place.step, place.lines) = (Some(step), Some(Lines::between(line, line)));
            place.view = View::Ir;
        });
    }

    pub fn choose(self, lines: Option<Lines>) {
        self.go(Visit::Same, |place| place.lines = lines);
    }

    /// Those that the step has.
    pub fn lines(self) -> Option<Lines> {
        self.place.read().lines?.within(self.line_count())
    }

    pub fn line_count(self) -> usize {
        self.link().trace.steps.get(self.step.get()).map_or(0, |step| step.lines)
    }

    /// The steps that have a row.
    pub fn listed(self) -> Vec<StepIndex> {
        let (link, step, all) = (self.link(), self.step.get(), self.unchanged.get());
        let has_note = |at| link.notes.iter().any(|note| note.step == at);
        let is_listed = |&at: &usize| {
            all || at < 2 || at == step || link.trace.steps[at].changed || has_note(at)
        };
        (first_step(&link)..link.trace.steps.len()).filter(is_listed).collect()
    }

    pub fn step_by(self, offset: isize) {
        let (listed, step) = untrack(|| (self.listed(), self.step.get()));
        let at = listed.iter().position(|&index| index == step).unwrap_or(0);
        if let Some(&index) = listed.get(at.saturating_add_signed(offset)).or(listed.last()) {
            self.select(Visit::Same, index);
        }
    }

    /// Moves to a new link that differs from this one in its notes.
    pub fn change_notes(self, change: impl FnOnce(&mut Vec<Note>)) {
        let link = self.link();
        let mut notes = link.notes.clone();
        change(&mut notes);
        let is_pinning = notes.len() > link.notes.len();
        self.sharing.start(async move {
            let text = match store::create(&link.id, notes).await {
                Ok(address) => {
                    if is_pinning {
                        self.draft.set(String::new());
                    }
                    self.go(Visit::New, |place| place.id = address.id);
                    "This is a new link, with these notes. The old one is as it was.".into()
                }
                Err(error) => {
                    format!("The notes were not stored. {}", sentence(&error.to_string()))
                }
            };
            self.notice.set(Some(text));
        });
    }
}

/// Where the first note is, or else the last MLIR.
fn opening_step(link: &Link) -> StepIndex {
    let last = link.trace.steps.iter().rposition(|step| step.kind <= StepKind::Mlir);
    link.notes.first().map(|note| note.step).or(last).unwrap_or(0).max(first_step(link))
}
