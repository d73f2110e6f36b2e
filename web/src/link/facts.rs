//! What stands beside a link's IR: its notes, diagnostics, rewrites, run and request.

use super::{notes::NoteList, problems::problems, reader::Reader, rewrites::rewrites};
use crate::{
    client,
    controls::{CopyButton, LaunchMap},
    latest::Latest,
    on_demand::on_demand,
    results::{answers, comparison, run},
    site::{Address, sections},
};
use leptos::prelude::*;
use lowerdeck_api::{
    Diagnostic, Parameter, Request, Status, Times, agreement::Agreement, link::Link,
    question::Answer,
};
use lowerdeck_model::{link::inputs, units};
use serde_json::Value;
use std::sync::Arc;

/// Of an input. Copy gives all of it.
const MAX_SHOWN: usize = 2000;

#[component]
pub fn Facts(reader: Reader) -> impl IntoView {
    let link = reader.link();
    let open = move |index: usize| {
        let note = &reader.link().notes[index];
        reader.go_to_line(note.step, note.line);
    };
    let remove = move |index| reader.change_notes(|notes| drop(notes.remove(index)));
    let notes = (!link.notes.is_empty()).then(|| {
        part("Notes", view! { <NoteList link=link.clone() on_open=open on_remove=remove /> })
    });
    let said = &link.trace.diagnostics;
    let said = (!said.is_empty()).then(|| part("Diagnostics", problems(said, Some(reader))));
    let own = link.request.rewrites.as_ref().map(|it| part("Rewrites", rewrites(reader, it)));
    let comparison = move || {
        let other = reader.other.link.get()?.ok()?;
        let both = on_demand!(tools, |reader: Reader, other: Arc<Link>| compared(reader, &other));
        Some(part("Comparison", both))
    };
    // A comparison's answer stands with its two sides, while both are open.
    let answer = move || {
        let is_paired = reader.other.link.get().is_some_and(|it| it.is_ok());
        reader
            .link()
            .trace
            .answer
            .as_ref()
            .filter(|it| !(is_paired && it.get("compare").is_some()))?;
        Some(part("Answer", on_demand!(tools, |reader: Reader| answered(reader))))
    };
    view! {
        <aside class="link-facts">
            {answer}
            {comparison}
            {notes}
            {said}
            {own}
            {link.request.run.is_some().then(|| part("Run", ran(&link)))}
            {part("Request", asked(&link))}
        </aside>
    }
}

fn part(name: &'static str, content: impl IntoView + 'static) -> AnyView {
    view! { <section aria-label=name><h3>{name}</h3>{content}</section> }.into_any()
}

fn answer_of(link: &Link) -> Option<Answer> {
    serde_json::from_str(&link.trace.answer.as_ref()?.to_string()).ok()
}

fn answered(reader: Reader) -> AnyView {
    let go_to = Callback::new(move |line| reader.go_to_line(0, line));
    let shown = answer_of(&reader.link()).map(|it| answers::answer(&it, go_to));
    view! { <div class="study">{shown}</div> }.into_any()
}

fn ran(link: &Link) -> AnyView {
    let given = link.request.run.iter().flat_map(|run| &run.inputs);
    let inputs = inputs::typed(link).into_iter().zip(given).zip(1..);
    let inputs = inputs.map(|(((text, parameter), input), number)| {
        let end = text.floor_char_boundary(MAX_SHOWN);
        let shown = format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" });
        let name =
            Parameter::label(inputs::entry(link).map_or(&[], |it| &it.inputs), "Input", number - 1);
        let label = name.clone();
        view! {
            <figure aria-label=label>
                <figcaption>
                    <b>{name}</b>
                    <code>{parameter.map(|it| it.text.clone())}</code>
                    <span>{inputs::untyped(input)}</span>
                    <CopyButton what="the input" text=move || text.clone() />
                </figcaption>
                <pre class="input" tabindex="0">{shown}</pre>
            </figure>
        }
    });
    let inputs = inputs.collect_view();
    let entry = inputs::entry(link).map(|entry| view! { <code>"@" {entry.name.clone()}</code> });
    let timing = link.trace.run.as_ref().filter(|run| run.calls > 0).map(run::timing);
    let has_failed = link.trace.diagnostics.iter().any(Diagnostic::is_error);
    let outputs =
        link.trace.run.clone().map(|it| run::outputs(it, inputs::entry(link), has_failed));
    let gpu = link.trace.run.as_ref().and_then(|run| run.gpu.clone());
    let launches = gpu.map(|gpu| view! { <LaunchMap gpu /> });
    view! { <div class="results">{entry}{timing}{launches}{inputs}{outputs}</div> }.into_any()
}

/// Each option that is set, under its name in the API.
fn options(request: &Request) -> Vec<(String, String)> {
    let (source, rewrites, run, pipeline, inline_text) = Default::default();
    let options = Request { source, rewrites, run, pipeline, inline_text, ..request.clone() };
    let Ok(Value::Object(fields)) = serde_json::to_value(options) else { return Vec::new() };
    let text = |value: Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    let pipeline = ("pipeline".into(), request.pipeline.clone().unwrap_or("auto".into()));
    fields.into_iter().map(|(name, value)| (name, text(value))).chain([pipeline]).collect()
}

fn option_list(request: &Request) -> AnyView {
    let row = |(name, value)| view! { <dt>{name}</dt> <dd>{value}</dd> };
    view! { <dl class="asked">{options(request).into_iter().map(row).collect_view()}</dl> }
        .into_any()
}

fn asked(link: &Link) -> AnyView {
    let pipeline = link.trace.pipeline.clone();
    view! {
        {option_list(&link.request)}
        <details hidden=link.trace.passes.is_empty()>
            <summary>"The passes that ran"</summary>
            <pre class="input" tabindex="0">{pipeline}</pre>
        </details>
    }
    .into_any()
}

fn compared(reader: Reader, other: &Link) -> AnyView {
    let link = reader.link();
    let side = |name: &'static str, side: &Link| {
        let address = Address::new(sections::LINKS, &side.id).to_string();
        let has_failed = side.trace.status == Status::Error;
        view! {
            <div class="side" role="group" aria-label=name>
                <p>
                    <b>{name}</b> " " <a href=address>{side.title.clone()}</a>
                    {format!(" · {}", side.trace.made_by())}
                    <span class="fault">{has_failed.then_some(" · stopped at an error")}</span>
                </p>
                {option_list(&side.request)}
                {side.trace.run.as_ref().filter(|run| run.calls > 0).map(run::timing)}
            </div>
        }
    };
    let swapped = Address::new(sections::LINKS, &other.id).with("view", "comparison");
    let swapped = swapped.with("against", &link.id).to_string();
    let (agreement, mut stored) = (RwSignal::new(None), None);
    if let Some(Answer::Compare(it)) = answer_of(&link)
        && it.other_trace == other.trace.id
    {
        stored = Some(view! { <div class="comparison">{answers::comparison(&it)}</div> });
    } else if other.trace.run.is_some() && link.trace.run.is_some() {
        let (a, b) = (other.id.clone(), link.id.clone());
        Latest::scoped().start(async move {
            let answer = client::agreement([&a, &b]).await;
            agreement.set(Some(answer.map_err(|error| error.to_string())));
        });
    }
    view! {
        {side("A", other)}
        {side("B", &link)}
        {stored}
        {both([&other.id, &link.id], agreement.into())}
        <p class="hint">"The diff leads from A to B. " <a href=swapped>"Swap them"</a></p>
    }
    .into_any()
}

/// How the runs of A and B agree, and what each pass took in each.
pub fn both(ids: [&str; 2], agreement: Signal<Option<Result<Agreement, String>>>) -> AnyView {
    let (answer, [a, b]) = (RwSignal::new(None), ids.map(String::from));
    Latest::scoped().start(async move {
        answer.set(Some(client::times([&a, &b]).await.map_err(|error| error.to_string())));
    });
    let times = move || answer.get().map(comparison::times);
    let verdict = move || {
        let run_ratio = answer.get()?.ok().and_then(|times: Times| times.run_ratio);
        let speed =
            run_ratio.map(|it| format!("B takes {} times as long as A.", units::three_digits(it)));
        Some(comparison::verdict(agreement.get()?, speed.unwrap_or_default()))
    };
    view! { <div class="comparison">{verdict}{times}</div> }.into_any()
}
