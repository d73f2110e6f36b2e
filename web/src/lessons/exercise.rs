//! An exercise: its editor, its hint, and the server's verdict on an answer.

use super::{
    attempt::Attempt,
    code::{listing, syntax},
    explorer::Explorer,
    progress::Record,
    walk::{Loaded, walk},
};
use crate::{
    client::Call,
    controls::{CodeEditor, with_code},
    latest::Latest,
    site,
};
use leptos::{ev, prelude::*};
use lowerdeck_api::{
    Diagnostic,
    lesson::{Answer, Exercise, Finding, Verdict},
};
use std::sync::Arc;

/// What the last check said, and of which text.
#[derive(Clone)]
struct Checked {
    text: Arc<str>,
    passed: bool,
    findings: Vec<Finding>,
    diagnostics: Vec<Diagnostic>,
}

/// `id` and `route` are the lesson's.
pub fn section(
    id: &str,
    route: &str,
    Exercise { number, start, solution, hint, stops }: Exercise,
    explorer: Explorer,
) -> AnyView {
    let (attempt, passed) = (Attempt::start(id, number, start.text), Record::passed(id, number));
    let text = attempt.text;
    let status = RwSignal::new(passed.get().map(|_| "You have solved this before.".to_owned()));
    let (checked, tour) = (RwSignal::new(None::<Checked>), Loaded::new(explorer));
    let is_stale =
        Memo::new(move |_| checked.read().as_ref().is_some_and(|it| it.text != text.get()));
    let is_solved = move || !is_stale.get() && checked.read().as_ref().is_some_and(|it| it.passed);
    let verdict = move || match checked.read().as_ref()?.passed {
        _ if is_stale.get() => Some("Changed since it was checked.".to_owned()),
        true => Some("Solved.".into()),
        false => Some("Not yet.".into()),
    };
    let edit = move |(text, whole)| if whole { attempt.open(text) } else { attempt.edit(text) };

    let (route, task) = (format!("{route}/exercises/{number}"), Latest::scoped());
    let check = Callback::new(move |()| {
        let (route, record, text) = (route.clone(), passed.clone(), text.get_untracked());
        status.set(Some("Checking…".into()));
        task.start(async move {
            let answer = Answer { text: text.to_string() };
            match async { Call::post(&route, &answer).await?.json().await }.await {
                Ok(Verdict { passed, findings, diagnostics, tour: trace }) => {
                    passed.then(|| record.set("1"));
                    status.set(None);
                    tour.settle(Ok(trace));
                    checked.set(Some(Checked { text, passed, findings, diagnostics }));
                }
                Err(error) => status.set(Some(format!("It was not checked: {error}"))),
            }
        });
    });
    let press = move |event: ev::KeyboardEvent| {
        (event.key() == "Enter" && site::is_command(&event)).then(|| check.run(()));
    };

    // Starting over loses nothing: until the next edit, the same button brings the text back.
    let put_aside = RwSignal::new(None);
    let is_untouched = move || text.get() == attempt.first();
    let can_undo = move || is_untouched() && put_aside.read().is_some();
    let start_over = move |_| {
        let next = put_aside.get().filter(|_| is_untouched()).unwrap_or(attempt.first());
        put_aside.set(Some(text.get()).filter(|_| !is_untouched()));
        attempt.open(next);
    };

    let problems = Memo::new(move |_| checked.get().map(|it| it.diagnostics).unwrap_or_default());
    let stop = RwSignal::new(1);
    let trace = walk(stops, tour, stop.into(), Callback::new(move |it| stop.set(it)), false.into());
    // A trace that stopped short has little to show.
    let has_no_trace =
        move || checked.read().is_none() || problems.read().iter().any(Diagnostic::is_error);
    view! {
        <section class="exercise" aria-label=format!("Exercise {number}") on:keydown=press>
            <CodeEditor
                label="Your answer"
                text
                syntax=syntax(start.notation)
                problems
                on_edit=Callback::new(edit)
            />
            {attempt.drafts.warning()}
            <div class="exercise-bar">
                <button class="primary" title="Ctrl+Enter" on:click=move |_| check.run(())>
                    "Check"
                </button>
                <b role="status" class:good=is_solved>{move || status.get().or_else(verdict)}</b>
                <span class="spacer" />
                {attempt.drafts.list(Box::new(move |text| attempt.open(text.into())))}
                <button on:click=start_over>
                    {move || if can_undo() { "Bring my text back" } else { "Start over" }}
                </button>
            </div>
            <ul class="demands" class:stale=is_stale aria-live="polite">{move || checked.get().map(findings)}</ul>
            <details hidden=hint.is_empty()>
                <summary>"Hint"</summary>
                <div class="prose" inner_html=hint.clone() />
            </details>
            <details><summary>"One solution"</summary> {listing(&solution)}</details>
            <div class="tried" class:stale=is_stale hidden=has_no_trace>{trace}</div>
        </section>
    }
    .into_any()
}

fn findings(Checked { findings, diagnostics, .. }: Checked) -> Vec<AnyView> {
    let findings = findings.into_iter().map(|Finding { passed, html, found, .. }| {
        let (class, sign, word) =
            if passed { ("good", "✓", "met") } else { ("fault", "✗", "not met") };
        view! {
            <li>
                <b class=class role="img" aria-label=word>{sign}</b>
                <div class="prose" inner_html=html />
                <span>{with_code(&found)}</span>
            </li>
        }
        .into_any()
    });
    let messages = diagnostics.into_iter().map(|Diagnostic { line, message, .. }| {
        let place = line.map(|line| format!("Line {line}: ")).unwrap_or_default();
        view! { <li class="message">{with_code(&(place + &message))}</li> }.into_any()
    });
    findings.chain(messages).collect()
}
