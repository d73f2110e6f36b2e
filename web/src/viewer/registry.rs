//! The passes that there are.

use crate::client::{Call, escaped};
use leptos::prelude::*;
use lowerdeck_api::{PassInfo, PassList, StepIndex};
use lowerdeck_model::trace::Compiled;
use std::sync::Arc;
use wasm_bindgen_futures::spawn_local;

/// The server's list of passes, which is fetched when it is first read.
#[derive(Clone, Copy, Default)]
pub struct Registry {
    passes: RwSignal<Arc<[PassInfo]>>,
    pub failure: RwSignal<Option<String>>,
    is_asked_for: StoredValue<bool>,
}

impl Registry {
    /// Empty until the server has answered.
    pub fn passes(self) -> Arc<[PassInfo]> {
        if !self.is_asked_for.get_value() {
            self.is_asked_for.set_value(true);
            spawn_local(async move {
                let answer = async { Call::get("passes").await?.json::<PassList>().await }.await;
                self.is_asked_for.try_set_value(answer.is_ok());
                self.failure.try_set(answer.as_ref().err().map(ToString::to_string));
                answer.into_iter().for_each(|list| _ = self.passes.try_set(list.passes.into()));
            });
        }
        self.passes.get()
    }

    pub fn find(self, name: &str) -> Option<PassInfo> {
        self.passes().iter().find(|pass| pass.name == name).cloned()
    }

    /// The page of the pass that made a step. A log may have passes that this server lacks.
    pub(super) fn page_of(self, compiled: &Compiled, index: StepIndex) -> Option<String> {
        let step = &compiled.trace.steps[index];
        let is_pass = match compiled.is_log() {
            true => self.passes().iter().any(|pass| pass.name == step.name),
            false => {
                step.pass_index.is_some() && !step.name.contains(',') && !step.is_inside_a_script()
            }
        };
        is_pass.then(|| pass_page(&step.name))
    }
}

pub fn pass_page(name: &str) -> String {
    format!("passes/{}", escaped(name))
}
