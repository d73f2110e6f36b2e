//! The list of lessons, with how far the reader has come.

use super::progress;
use crate::site::{Address, sections};
use leptos::prelude::*;
use lowerdeck_api::lesson::LessonEntry;

pub fn page(all: Vec<LessonEntry>) -> AnyView {
    // Back from a lesson brings this page back as it was left, with the progress of then.
    let shown = Trigger::new();
    window_event_listener_untyped("pageshow", move |_| shown.notify());
    let current = move || {
        shown.track();
        list(all.clone())
    };
    current.into_any()
}

fn list(all: Vec<LessonEntry>) -> AnyView {
    let done = all.iter().filter(|lesson| progress::is_done(lesson)).count();
    let tally = format!("{done} of {} done. Your progress stays in this browser.", all.len());
    view! {
        <main class="learn">
            <h1>"Learn how a compiler lowers"</h1>
            <p>
                "From your first line of MLIR to machine code, GPUs and TensorFlow graphs. "
                "Every example is compiled as you read it, and every exercise is checked for you."
            </p>
            <p class="hint">{tally}</p>
            <ol class="syllabus">{all.into_iter().map(row).collect::<Vec<_>>()}</ol>
        </main>
    }
    .into_any()
}

fn row(lesson: LessonEntry) -> AnyView {
    let is_done = progress::is_done(&lesson);
    let state =
        if is_done { Some("done") } else { progress::is_started(&lesson).then_some("started") };
    view! {
        <li class:done=is_done>
            <a href=Address::new(sections::LESSONS, &lesson.id).to_string()>{lesson.title}</a>
            <small>{state}</small>
            <p>{lesson.summary}</p>
        </li>
    }
    .into_any()
}
