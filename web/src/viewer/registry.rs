//! The passes that there are.

use crate::client::{Error, escaped, get};
use leptos::prelude::*;
use lowerdeck_api::{PassInfo, PassList, StepIndex, Toolchain};
use lowerdeck_model::trace::Compiled;
use std::sync::Arc;
use wasm_bindgen_futures::spawn_local;

/// The server's list of passes, which is fetched when it is first read.
#[derive(Clone, Copy, Default)]
pub struct Registry {
    passes: RwSignal<Arc<[PassInfo]>>,
    pub failure: RwSignal<Option<String>>,
    /// The toolchain whose passes come before the server's own.
    pub tool: RwSignal<Option<String>>,
    /// Which toolchain the list was asked for with.
    asked_for: StoredValue<Option<Option<String>>>,
}

impl Registry {
    /// Empty until the server has answered.
    pub fn passes(self) -> Arc<[PassInfo]> {
        let asked_for = Some(self.tool.get());
        if self.asked_for.get_value() != asked_for {
            self.asked_for.set_value(asked_for.clone());
            spawn_local(async move {
                let answer = fetch(asked_for.clone().flatten()).await;
                if self.asked_for.try_get_value().as_ref() != Some(&asked_for) {
                    return;
                }
                self.asked_for.set_value(asked_for.filter(|_| answer.is_ok()));
                self.failure.try_set(answer.as_ref().err().map(ToString::to_string));
                answer.into_iter().for_each(|list| _ = self.passes.try_set(list.into()));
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
            _ if step.toolchain.is_some() || step.name == Toolchain::HAND_OVER => false,
            true => self.passes().iter().any(|pass| pass.name == step.name),
            false => {
                step.pass_index.is_some() && !step.name.contains(',') && !step.is_inside_a_script()
            }
        };
        is_pass.then(|| pass_page(&step.name))
    }
}

async fn fetch(tool: Option<String>) -> Result<Vec<PassInfo>, Error> {
    let mut own = get::<PassList>("passes".into()).await?.passes;
    let Some(name) = tool else { return Ok(own) };
    let mut passes = get::<PassList>(format!("toolchains/{}/passes", escaped(&name))).await?.passes;
    own.retain(|pass| passes.iter().all(|it| it.name != pass.name));
    passes.append(&mut own);
    Ok(passes)
}

pub fn pass_page(name: &str) -> String {
    format!("passes/{}", escaped(name))
}
