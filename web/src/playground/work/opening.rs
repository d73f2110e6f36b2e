//! The ways to another program that take more than one action, or say what they did.

use super::{Phase, Playground, log};
use crate::client;
use leptos::prelude::*;
use lowerdeck_api::{Container, Diagnostic, Fix, Language, Request, StepKind};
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

    /// A fix holds a whole text or pipeline, so one for an earlier request would undo later edits.
    pub fn offers(self, fix: &Fix) -> bool {
        let has = |said: &[Diagnostic]| said.iter().any(|it| it.fix.as_deref() == Some(fix));
        self.compilation.phase.get() != Phase::Compiling
            && (has(&self.compilation.diagnostics.read())
                || self.current_run().is_some_and(|it| has(&it.errors)))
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

    pub async fn continue_from(self, listing: Arc<Listing>) {
        let Listing { compiled, index, .. } = &*listing;
        let text = match resumable(&listing).await {
            Ok(text) => text,
            Err(error) => return self.announcer.say(error.to_string()),
        };
        // An edit may have come meanwhile.
        if untrack(|| self.current_listing()).is_none_or(|it| it.compiled != *compiled) {
            return;
        }
        // A log's passes may be of any compiler, and their options are not known.
        let pipeline = (!compiled.is_log()).then(|| compiled.trace.pipeline_after(*index));
        self.act(Action::Continue(text, pipeline));
        let name = &listing.step().name;
        self.announcer.say_undoable(format!("The source is now the IR after {name}."));
    }
}

/// A step's text, with the types that a call needs if its functions have lost them.
async fn resumable(
    Listing { compiled, index, text, .. }: &Listing,
) -> Result<Arc<str>, client::Error> {
    let mut parameters =
        compiled.trace.functions.iter().flat_map(|it| it.inputs.iter().chain(&it.outputs));
    let is_plain =
        parameters.all(|it| it.value.as_ref().is_some_and(|it| it.container == Container::Scalar));
    let pipeline = compiled.trace.pipeline_to_resume(*index);
    if is_plain || pipeline.is_none() || compiled.is_log() {
        return Ok(text.clone());
    }
    let request =
        Request { pipeline, until: Some(StepKind::Mlir), ..Request::clone(&compiled.request) };
    let trace = client::compile(&request).await?;
    match trace.first_error() {
        Some(error) => Err(client::Error::Refused(error.message.clone())),
        None => client::text_of(&trace, trace.steps.len() - 1).await,
    }
}
