//! A trace with the request that gave it.

use super::steps;
use lowerdeck_api::{
    Language, Request, Status, StepIndex, StepKind, Trace,
    agreement::Change,
    link::{Link, Note},
};
use lowerdeck_listing::Syntax;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// More steps are to come.
    Growing,
    Finished,
    /// A link's. Today's compiler may give other steps.
    Stored,
}

pub struct Compiled {
    pub request: Arc<Request>,
    pub trace: Trace,
    pub standing: Standing,
    pub notes: Vec<Note>,
}

/// A trace may have thousands of steps, so one equals only itself.
impl PartialEq for Compiled {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Compiled {
    pub fn new(request: Arc<Request>, trace: Trace, standing: Standing) -> Self {
        Self { request, trace, standing, notes: Vec::new() }
    }

    /// The link's id stands for its trace, whose own expires.
    pub fn of_link(link: &Link) -> Self {
        let trace = Trace { id: link.id.clone(), ..link.trace.clone() };
        let request = Arc::new(link.request.clone());
        Self { request, trace, standing: Standing::Stored, notes: link.notes.clone() }
    }

    pub fn is_finished(&self) -> bool {
        self.standing != Standing::Growing
    }

    pub fn is_log(&self) -> bool {
        self.request.language == Language::Log
    }

    pub fn reaches_machine_code(&self) -> bool {
        let last = self.trace.steps.last();
        self.trace.status == Status::Ok && last.is_some_and(|step| step.kind >= StepKind::Asm)
    }

    pub fn syntax(&self, index: StepIndex) -> Syntax {
        let step = self.trace.steps.get(index);
        step.map_or(Syntax::Mlir, |step| steps::syntax_in(self.request.language, step))
    }

    pub fn key(&self, index: StepIndex) -> String {
        steps::key(&self.trace.steps, index)
    }

    /// The first step that can be shown. A log as a whole is too long for that.
    pub fn first(&self) -> StepIndex {
        (self.is_log() && self.trace.steps.len() > 1).into()
    }

    /// The step to show for a key. None while it has yet to come.
    pub fn find(&self, key: &str) -> Option<StepIndex> {
        Some(steps::find(&self.trace.steps, key, self.is_finished())?.max(self.first()))
    }

    /// The steps that have a row. The source, its parse and a step with a note always do.
    pub fn listed(&self, selected: Option<StepIndex>, unchanged: bool) -> Vec<StepIndex> {
        let steps = &self.trace.steps;
        let is_listed = |&at: &usize| {
            unchanged
                || at < 2
                || steps[at].changed
                || selected == Some(at)
                || self.notes_at(at) > 0
        };
        (self.first()..steps.len()).filter(is_listed).collect()
    }

    pub fn notes_at(&self, index: StepIndex) -> usize {
        self.notes.iter().filter(|note| note.step == index).count()
    }

    /// Where a diff starts: at the step named if it is in the same language, else the one before.
    pub fn base(&self, index: StepIndex, against: &str) -> Option<StepIndex> {
        let fits = |&at: &usize| at >= self.first() && self.syntax(at) == self.syntax(index);
        let named = steps::exactly(&self.trace.steps, against);
        named.filter(fits).or_else(|| index.checked_sub(1).filter(fits))
    }

    /// What the server does again for an inquiry: the passes that ran, whatever `auto` would choose
    /// today. It runs the program only if the steps depend on its inputs.
    pub fn replay(&self) -> Request {
        let Request { run, specialize, .. } = &*self.request;
        let (pipeline, run) =
            (Some(self.trace.pipeline.clone()), run.clone().filter(|_| *specialize));
        Request { pipeline, run, inline_text: false, ..Request::clone(&self.request) }
    }

    /// How many steps, from the first on, are the same in a later trace with these changes.
    pub fn steps_kept(&self, changes: &[Change]) -> usize {
        // Up to the first change, the two traces number their steps alike.
        let changed = changes.iter().filter_map(|change| change.steps[0].or(change.steps[1]));
        changed.fold(self.trace.steps.len(), usize::min)
    }
}
