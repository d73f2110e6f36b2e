//! Work that is done only when someone asks for it, in a job of its own.

use crate::{
    assistant::{self, Advice, Tried},
    auto::{self, Rehearsal},
    pipeline,
    provenance::{self, Lineage},
    replay::Replay,
    session,
};
use lowerdeck_api::{PassList, Request, StepIndex, Trace};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum Inquiry {
    /// The passes that `auto` should run.
    Rehearsal,
    /// A fix for a request that failed.
    Advice { wants_run: bool },
    /// Which lines come from which. The trace has the text of each step that changed.
    Lineage(Box<Trace>),
    /// The passes that change a step's IR, from the one of number `from` on.
    Candidates { trace: Box<Trace>, step: StepIndex, from: usize },
    /// Every pass. Their options go to standard output, for [`crate::describe_options`].
    Passes,
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Rehearsal(Rehearsal),
    Advice(Box<Advice>),
    Lineage(Lineage),
    Tried(Tried),
    Passes(PassList),
}

/// Gives no answer where there is none. Like [`crate::compile`], it belongs in a job process.
pub fn inquire(request: &Request, inquiry: Inquiry, sink: &mut dyn FnMut(Answer)) {
    session::initialize();
    let answer = match inquiry {
        Inquiry::Rehearsal => auto::rehearse(request).map(Answer::Rehearsal),
        Inquiry::Advice { wants_run } => {
            assistant::advise(request, wants_run).map(Box::new).map(Answer::Advice)
        }
        Inquiry::Lineage(trace) => provenance::trace_lines(request, &trace).map(Answer::Lineage),
        Inquiry::Candidates { trace, step, from } => {
            if let Some(replay) = Replay::open(request) {
                assistant::try_passes(&replay, &trace, step, from, &mut |tried| {
                    sink(Answer::Tried(tried));
                });
            }
            None
        }
        Inquiry::Passes => Some(Answer::Passes(pipeline::list())),
    };
    answer.into_iter().for_each(sink);
}
