//! The ways to another program that take more than one action, or say what they did.

use super::{Playground, log};
use leptos::prelude::*;
use lowerdeck_api::{Fix, Language};
use lowerdeck_model::{
    playground::{Action, State, address, source},
    trace::Listing,
};
use std::sync::Arc;

impl Playground {
    pub fn open(self, state: State) {
        self.act(Action::Open(Box::new(state)));
    }

    /// A draft's content is an address.
    pub fn open_draft(self, content: &str) {
        self.open(address::read(content, self.catalog).state);
    }

    pub fn open_text(self, text: Arc<str>) {
        let language = if source::is_graph(&text) { Language::Graphdef } else { Language::Mlir };
        self.act(Action::OpenText(language, text));
    }

    pub fn apply(self, fix: &Fix) {
        if let Some(kernel) = fix.kernel.as_ref().and_then(|name| self.catalog.kernel(name)) {
            self.act(Action::OpenKernel(kernel));
        }
        if fix.language == Some(Language::Log) {
            return log::open_text(self, &self.state.get_untracked().program.source);
        }
        // A fix that a run asked for is applied in order to run.
        let outcome = self.execution.outcome.get_untracked();
        let mut offered = outcome.iter().flat_map(|it| &it.errors).map(|it| it.fix.as_deref());
        let mend = Action::Mend(Box::new(fix.clone()));
        if offered.any(|offered| offered == Some(fix)) {
            self.act_and_run(mend)
        } else {
            self.act(mend)
        }
        self.announcer.say_undoable(format!("Done: {}", fix.label));
    }

    pub fn continue_from(self, listing: &Listing) {
        let Listing { compiled, index, text, .. } = listing;
        // A log's passes may be of any compiler, and their options are not known.
        let pipeline = (!compiled.is_log()).then(|| compiled.trace.pipeline_after(*index));
        self.act(Action::Continue(text.clone(), pipeline));
        let name = &listing.step().name;
        self.announcer.say_undoable(format!("The source is now the IR after {name}."));
    }
}
