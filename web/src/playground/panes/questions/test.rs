//! Runs a lit test as it is typed, and writes one for a step.

use super::controls::{progress, share};
use crate::{
    client::Call,
    controls::{fault, hint, sentence, with_code},
    playground::work::{Playground, asking::Asking},
    results::answers,
};
use leptos::prelude::*;
use lowerdeck_api::{
    Diagnostic, Kind, Position, Request, Rewrites,
    question::{MadeTest, Mark, Question, TestReport},
};
use lowerdeck_model::{
    playground::{Action, Program, State, Study},
    trace::Listing,
};
use std::sync::Arc;

/// The pause in typing after which to run it.
const PAUSE_MS: u32 = 250;
const METHOD: &str = "Runs each RUN line with LLVM's own programs, as lit does. \"Make a test\", above \
                      a step, writes one.";

/// The line under the editor. It runs the test, and marks the gutter, for as long as it stands.
#[component]
pub fn TestVerdict(page: Playground) -> impl IntoView {
    let asking = Asking::<TestReport>::scoped();
    // A test has its own commands, so the pipeline is no part of it.
    let question = Memo::new(move |_| {
        let Request { source, toolchain, elem_type, rewrites, allow_unregistered, .. } =
            Request::clone(&page.request.read());
        let request = Request {
            source,
            toolchain,
            elem_type,
            rewrites,
            allow_unregistered,
            ..Request::default()
        };
        Question { request: Some(request), ..Question::default() }
    });
    Effect::new(move || asking.start("test", question.get(), PAUSE_MS));
    Effect::new(move || {
        let Some(ended) = asking.answer_to(&question.read()) else { return };
        page.checks.set(ended.iter().flat_map(|it| &it.answer.marks).map(in_gutter).collect());
    });
    page.testing.set(Some(asking));
    on_cleanup(move || {
        page.checks.try_set(Vec::new());
        page.testing.try_set(None);
    });
    let verdict = move || {
        let (text, is_bad) = match asking.ended.get()?.1 {
            Ok(it) => (it.answer.summary.clone(), it.answer.verdict.is_failure()),
            Err(cause) => (sentence(&cause), true),
        };
        Some(view! { <b class=if is_bad { "fault" } else { "good" }>{with_code(&text)}</b> })
    };
    view! {
        <p class="test-verdict" aria-label="Test" aria-busy=move || asking.is_running().to_string()>
            {verdict}
            <button class="quiet" on:click=move |_| page.act(Action::PickStudy(Study::Test))>"Details"</button>
        </p>
    }
}

fn in_gutter(Mark { line, passed, message, .. }: &Mark) -> Diagnostic {
    let said = if *passed {
        Diagnostic::note("Passed")
    } else {
        Diagnostic::error(Kind::PassFailed, message)
    };
    said.at(Some(Position { line: *line, column: 1 }))
}

#[component]
pub fn TestStudy(page: Playground) -> impl IntoView {
    let go_to = Callback::new(move |line| page.carets[0].set(Some(Position { line, column: 1 })));
    let report = move || {
        let asking = page.testing.get()?;
        let found = move || {
            asking.ended.get().map(|(_, ended)| {
                ended.map_or_else(fault, |it| {
                    let shared = share(it.trace.clone(), String::new());
                    view! { {answers::test_report(&it.answer, go_to)} <div class="row">{shared}</div> }.into_any()
                })
            })
        };
        Some(view! { {found} <div class="row">{progress(asking.headway)}</div> })
    };
    view! { {report} {hint(METHOD)} }
}

/// Opens the test of a step in the editor's place.
pub async fn make_test(page: Playground, listing: Arc<Listing>) {
    let request = Request::clone(&listing.compiled.request);
    let question = Question {
        request: Some(request.clone()),
        step: Some(listing.index),
        ..Question::default()
    };
    let text =
        match async { Call::post("make-test", &question).await?.json::<MadeTest>().await }.await {
            Ok(made) => made.text,
            Err(error) => return page.announcer.say(sentence(&error.to_string())),
        };
    if untrack(|| page.current_listing()).is_none_or(|it| it.compiled != listing.compiled) {
        return;
    }
    let (trace, step) = (&listing.compiled.trace, listing.step());
    let pass = step.entry.as_ref().or(step.pass_index.and_then(|at| trace.passes.get(at)));
    let options = Request {
        pipeline: Some(pass.map_or("builtin.module()".into(), String::clone)),
        rewrites: request.rewrites.filter(|_| step.name == Rewrites::PASS),
        toolchain: step.toolchain.clone(),
        allow_unregistered: request.allow_unregistered,
        ..Request::default()
    };
    let mut state = State::from(Program { source: text.into(), options });
    state.panes.study = Study::Test;
    page.open(state);
    page.announcer.say_undoable(format!("Made a test of {}.", step.name));
}
