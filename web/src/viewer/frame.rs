//! What a page gives the viewer.

use crate::{client::Error, controls::sentence};
use futures::future::LocalBoxFuture;
use leptos::prelude::*;
use lowerdeck_api::Profile;
use lowerdeck_listing::pipeline::Pass;
use lowerdeck_model::trace::{Compiled, Look, Viewing};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Frame {
    pub shown: Signal<Option<Arc<Compiled>>>,
    /// The same, while it is whole and of just what the page asks for.
    pub current: Signal<Option<Arc<Compiled>>>,
    pub viewing: Signal<Viewing>,
    pub on_look: Callback<Look>,
    /// Gives what to say of a request that failed, unless it has seen to it.
    pub on_error: Option<Callback<Error, Option<String>>>,
    /// Makes these passes the pipeline. With the index of the new one, if others follow it.
    pub on_candidate: Option<Callback<(Vec<Pass>, Option<usize>)>>,
    /// In a frame that compares step by step: the trace that those diffs start in.
    pub other: Option<Signal<Option<Arc<Compiled>>>>,
    /// Of a run of the trace that is shown.
    pub profile: Signal<Option<Arc<Profile>>>,
    /// Those of a template's inputs, as `2x3,3`. Code that they do not take is folded.
    pub shapes: Signal<Option<String>>,
    /// For a stored trace: compiles it again, since only today's can answer an inquiry.
    pub replay: Option<Replay>,
}

type Replay = fn(Arc<Compiled>) -> LocalBoxFuture<'static, Result<Today, Error>>;

/// What today's compiler makes of a trace.
#[derive(Clone)]
pub struct Today {
    pub id: String,
    /// So many steps, from the first on, are those on screen to the letter.
    pub steps_kept: usize,
}

impl Frame {
    /// Round a trace that cannot be changed.
    pub fn new(
        shown: Signal<Option<Arc<Compiled>>>,
        viewing: Signal<Viewing>,
        on_look: Callback<Look>,
    ) -> Self {
        let (on_error, on_candidate, other, profile, shapes, replay) = Default::default();
        Self {
            shown,
            current: shown,
            viewing,
            on_look,
            on_error,
            on_candidate,
            other,
            profile,
            shapes,
            replay,
        }
    }

    pub(super) fn explain(self, error: Error) -> Option<String> {
        match self.on_error {
            Some(on_error) => on_error.run(error),
            None => Some(sentence(&error.to_string())),
        }
    }
}
