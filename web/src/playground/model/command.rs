//! The server's reading of a trace as an `mlir-opt` command.

use super::{Answer, Playground, State, View, ask};
use leptos::prelude::*;
use lowerdeck_api::{OptCommand, OptFlags, Trace};
use lowerdeck_listing::pipeline;

/// That of the trace on screen, while it is wanted.
pub fn of_current(
    page: Playground,
    is_wanted: impl Fn() -> bool + Send + Sync + 'static,
) -> ReadSignal<Answer<OptCommand>> {
    ask(page, 0, move || {
        let compiled = page.current.get().filter(|it| is_wanted() && !it.is_log())?;
        Some(format!("traces/{}/command", compiled.trace.id))
    })
}

/// What the flags of a pasted command set. They have no place among passes, so an edit of the
/// passes moves them to the options.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum PastedFlags {
    #[default]
    None,
    Awaited,
    Read(OptFlags),
}

impl PastedFlags {
    /// Keeps `page.pasted_flags` current while a view that edits passes is open.
    pub fn follow(page: Playground) {
        let is_wanted = Memo::new(move |_| {
            let state = page.state.read();
            (state.edit_passes || state.view == View::Candidates)
                && state.options.pipeline.as_deref().is_some_and(|it| pipeline::read(it).is_none())
        });
        let answer = of_current(page, move || is_wanted.get());
        Effect::new(move || {
            page.pasted_flags.set(match &*answer.read() {
                Answer::Given(command) => Self::Read(command.flags),
                Answer::Unasked | Answer::Awaited if is_wanted.get() => Self::Awaited,
                _ => Self::None,
            });
        });
    }

    pub fn set_in(self, State { options, .. }: &mut State) {
        if let Self::Read(flags) = self {
            OptFlags {
                allow_unregistered: options.allow_unregistered,
                print: options.print,
                part: options.part,
            } = flags;
        }
    }
}

/// The address of the zip of all steps, with their reproducer.
pub fn archive(trace: &Trace) -> String {
    format!("api/v1/traces/{}/archive", trace.id)
}
