//! Work that is done only when someone asks for it, in a job of its own.

use crate::{
    Settings,
    assistant::{self, Advice, Tried},
    profile,
    provenance::{self, Lineage},
    rehearsal::{self, Rehearsal},
    replay::Replay,
    toolchain,
};
use lowerdeck_api::{PassList, Profile, Request, StepIndex, Trace};
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Serialize, Deserialize)]
pub enum Inquiry {
    /// The passes that `auto` should run.
    Rehearsal,
    /// A fix for a request that failed.
    Advice { wants_run: bool },
    /// Which lines come from which. The trace has the text of each step that changed.
    Lineage(Box<Trace>),
    /// The lines of a run's samples. The trace is as for a lineage.
    Profile(Box<Trace>, Box<Profile>),
    /// The passes that change a step's IR, from the one of number `from` on.
    Candidates { trace: Box<Trace>, step: StepIndex, from: usize },
    /// Every pass. Their options go to standard output, for [`crate::describe_options`].
    Passes,
}

impl Inquiry {
    /// A search gives up by the clock, but never sooner than this. So an answer that took less
    /// would be the same on any machine, however busy.
    pub fn soonest_deadline(&self) -> Duration {
        match self {
            Self::Rehearsal => rehearsal::PLANNING,
            Self::Advice { .. } => assistant::FOR_EDITS,
            Self::Candidates { .. } => assistant::FOR_RECOMMENDING,
            Self::Lineage(_) | Self::Profile(..) | Self::Passes => Duration::MAX,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Rehearsal(Rehearsal),
    Advice(Option<Box<Advice>>),
    Lineage(Lineage),
    Profile(Box<Profile>),
    Tried(Tried),
    Passes(PassList),
}

/// A search that finds nothing answers so, since silence may mean that its job was ended. Like
/// [`crate::compile`], this belongs in a job process.
pub fn inquire(
    request: &Request,
    settings: &Settings,
    inquiry: Inquiry,
    sink: &mut dyn FnMut(Answer),
) {
    toolchain::initialize();
    let answer = match inquiry {
        Inquiry::Rehearsal => {
            Some(Answer::Rehearsal(rehearsal::rehearse(request, settings).unwrap_or_default()))
        }
        Inquiry::Advice { wants_run } => {
            Some(Answer::Advice(assistant::advise(request, settings, wants_run).map(Box::new)))
        }
        Inquiry::Lineage(trace)
            if let Some(visit) = &settings.visit
                && trace.steps.last().is_some_and(|it| it.toolchain.is_some()) =>
        {
            Some(Answer::Lineage(provenance::trace_tool_lines(visit, &trace)))
        }
        Inquiry::Lineage(trace) => {
            let replay = Replay::open(request, settings);
            replay.and_then(|it| provenance::trace_lines(&it, &trace)).map(Answer::Lineage)
        }
        Inquiry::Profile(trace, samples) => {
            let placed = Replay::open(request, settings)
                .and_then(|it| profile::place(&it, &trace, &samples));
            placed.map(Box::new).map(Answer::Profile)
        }
        Inquiry::Candidates { trace, step, from } => {
            if let Some(replay) = Replay::open(request, settings) {
                assistant::try_passes(&replay, &trace, step, from, &mut |tried| {
                    sink(Answer::Tried(tried));
                });
            }
            None
        }
        Inquiry::Passes => Some(Answer::Passes(toolchain::list())),
    };
    answer.into_iter().for_each(sink);
}
