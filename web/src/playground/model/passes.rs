//! The passes that there are, and the pipeline as a list of them.

use super::{Playground, State, Visit, command::PastedFlags};
use crate::client::Call;
use leptos::prelude::*;
use lowerdeck_api::{PassInfo, PassList, Trace};
use lowerdeck_listing::pipeline::{self, Pass};
use std::sync::Arc;
use wasm_bindgen_futures::spawn_local;

/// What a pipeline of one's own starts as.
pub const FIRST_PIPELINE: &str = "--canonicalize --cse";
pub const PLAIN: &str = "plain";
/// The words that may end a pipeline, for the passes that the server then chooses.
pub const PLANNERS: [(&str, &str); 2] = [
    ("auto", "Last only: lower the rest, for speed"),
    (PLAIN, "Last only: lower the rest by the shortest way"),
];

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
                self.is_asked_for.set_value(answer.is_ok());
                self.failure.set(answer.as_ref().err().map(ToString::to_string));
                answer.into_iter().for_each(|list| self.passes.set(list.passes.into()));
            });
        }
        self.passes.get()
    }

    pub fn find(self, name: &str) -> Option<PassInfo> {
        self.passes().iter().find(|pass| pass.name == name).cloned()
    }

    /// Those that have every word of the query. A match in the name ranks above one elsewhere.
    pub fn search(self, query: &str) -> Vec<PassInfo> {
        let query = query.trim().trim_start_matches('-').to_lowercase();
        let has_all = |text: &str| query.split_whitespace().all(|word| text.contains(word));
        let rank = |PassInfo { name, summary, .. }: &PassInfo| {
            let anywhere = has_all(&format!("{name} {}", summary.to_lowercase()));
            [*name == query, name.starts_with(&query), has_all(name), anywhere]
                .iter()
                .position(|&it| it)
        };
        let passes = self.passes();
        let ranked = passes.iter().filter_map(|pass| Some((rank(pass)?, pass)));
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|it| it.0);
        ranked.into_iter().map(|it| it.1.clone()).collect()
    }
}

impl Playground {
    /// None while a pipeline that only the server can read has not been read by it.
    pub fn passes(self) -> Option<Vec<Pass>> {
        let written = self.state.read().options.pipeline.as_deref().and_then(pipeline::read);
        let plans = |pass: &Pass| PLANNERS.iter().any(|it| pass.name.eq_ignore_ascii_case(it.0));
        let written = written.filter(|passes| !passes.iter().any(plans));
        written.or_else(|| pipeline::read(&Trace::pipeline_of(&self.current.get()?.trace.passes)))
    }

    /// As `passes`, once the flags beside them are known too.
    pub fn editable_passes(self) -> Option<Vec<Pass>> {
        self.passes().filter(|_| self.pasted_flags.get() != PastedFlags::Awaited)
    }

    pub fn edit_passes(self, edit: impl FnOnce(&mut Vec<Pass>, &mut State)) {
        let Some(mut passes) = untrack(|| self.editable_passes()) else { return };
        self.change(Visit::Edit, |state| {
            self.pasted_flags.get_untracked().set_in(state);
            edit(&mut passes, state);
            state.options.pipeline = Some(pipeline::write(&passes));
        });
    }

    /// How many of `passes` have run by the selected step, with those between that are off.
    pub fn passes_done(self, passes: &[Pass]) -> usize {
        let Some((shown, index)) = self.compilation.shown.get().zip(self.selected.get()) else {
            return passes.len();
        };
        let last = shown.trace.steps.iter().take(index + 1).rev().find_map(|step| step.pass_index);
        let mut running = passes.iter().zip(1..).filter(|(pass, _)| !pass.off).map(|it| it.1);
        last.map_or(0, |last| running.nth(last).unwrap_or(passes.len()))
    }
}

impl State {
    /// Selects the step that one of `passes` will make.
    pub fn select_pass(&mut self, passes: &[Pass], index: usize) {
        let name = &passes[index].name;
        let before = passes[..index].iter().filter(|it| !it.off && it.name == *name).count();
        self.step = if before == 0 { name.clone() } else { format!("{name}.{}", before + 1) };
    }
}
