//! The answers to a compiler engineer's questions, as the playground and a link show them.

use super::{comparison::verdict, diagnostics};
use crate::controls::{CopyButton, Excerpt, excerpt, fault, hint, with_code};
use leptos::prelude::*;
use lowerdeck_api::{
    Diagnostic, Input,
    agreement::{Agreement, Spot},
    question::{Answer, Bisection, Comparison, Looked, Mark, Reduction, TestReport, Timing},
};
use lowerdeck_listing::{Change, Syntax};
use lowerdeck_model::{link::inputs, units};

/// Of an input that a search has chosen.
const MAX_SHOWN: usize = 200;

/// `go_to` leads to a line of the source.
pub fn answer(answer: &Answer, go_to: Callback<usize>) -> AnyView {
    match answer {
        Answer::Bisect(it) => bisection(it),
        Answer::Compare(it) => comparison(it),
        Answer::Reduce(it) => reduction(it),
        Answer::Test(it) => test_report(it, go_to),
    }
}

fn headline(text: &str, is_bad: bool) -> AnyView {
    let class = if is_bad { "fault" } else { "good" };
    view! { <p class="headline"><b class=class>{with_code(text)}</b></p> }.into_any()
}

fn failure(error: &Option<Diagnostic>) -> AnyView {
    diagnostics::list(error.as_slice(), &|_| [().into_any(), ().into_any()])
}

fn chosen(all: &[Input]) -> AnyView {
    let line = |(input, number): (&Input, usize)| {
        let text = inputs::text(input, None);
        let end = text.floor_char_boundary(MAX_SHOWN);
        hint(format!("Input {number}: {}{}", &text[..end], if end < text.len() { "…" } else { "" }))
    };
    all.iter().zip(1..).map(line).collect_view().into_any()
}

fn differences(agreement: &Agreement, after: &str) -> AnyView {
    let each = agreement.findings.iter().map(|finding| {
        let spots = finding.tally.iter().flat_map(|it| it.first.iter().chain(&it.next));
        let rows = spots.map(|Spot { index, values: [a, b], .. }| {
            view! { <tr><th scope="row">{format!("{index:?}")}</th><td>{a.clone()}</td><td>{b.clone()}</td></tr> }
        });
        let (rows, after) = (rows.collect_view(), after.to_owned());
        let table = (rows.len() > 1).then(|| {
            view! {
                <table aria-label="The first elements that differ">
                    <thead><tr><th /><th scope="col">"source"</th><th scope="col">{after}</th></tr></thead>
                    <tbody>{rows}</tbody>
                </table>
            }
        });
        view! { <p>{with_code(&finding.text)}</p> {table} }
    });
    each.collect_view().into_any()
}

pub fn bisection(found: &Bisection) -> AnyView {
    let name = found.changed_by.as_ref().or(found.rounded_by.as_ref()).map_or("", |it| &it.name);
    view! {
        {headline(&found.summary, found.changed_by.is_some())}
        {failure(&found.failure)}
        {found.agreement.as_ref().map(|it| differences(it, name))}
        {chosen(&found.inputs)}
        {Some(found.diff.clone()).filter(|it| !it.is_empty()).map(|unified| view! { <Excerpt unified /> })}
    }
    .into_any()
}

pub fn reduction(found: &Reduction) -> AnyView {
    let (report, source) =
        (found.report.clone(), found.request.source.as_deref().unwrap_or_default());
    view! {
        {headline(&found.summary, false)}
        {excerpt(source.lines().map(|it| (Change::Same, it)), Some(Syntax::Mlir))}
        <p><code>{found.request.pipeline.clone()}</code></p>
        <p><CopyButton label="Copy the bug report" text=move || report.clone() /></p>
        {failure(&found.failure)}
        {found.bisection.as_ref().map(bisection)}
    }
    .into_any()
}

pub fn comparison(found: &Comparison) -> AnyView {
    let failures = ["A", "B"].iter().zip(&found.failures);
    let failures = failures
        .filter_map(|(name, it)| Some(fault(format!("{name} did not run: {}", it.as_ref()?))));
    let times = ["A", "B"].iter().zip(found.times.iter().flatten()).map(|(name, it)| {
        let Timing { median, low, high, turns } = *it;
        let [median, low, high] = [median, low, high].map(units::duration);
        view! { <p class="timing">{*name} ": " <b>{median}</b> {format!(" per call, from {low} to {high} over {turns} turns")}</p> }
    });
    let parting =
        found.first_difference.as_ref().map_or("Every step has the same text.", |it| &it.text);
    view! {
        {failures.collect_view()}
        {found.agreement.clone().map(|it| verdict(Ok(it), found.speed.clone()))}
        {chosen(&found.inputs)}
        {times.collect_view()}
        <p class="hint">{with_code(parting)}</p>
    }
    .into_any()
}

pub fn test_report(report: &TestReport, go_to: Callback<usize>) -> AnyView {
    let row = |Mark { line, message, looked, .. }: &Mark| {
        let (line, command) = (*line, report.commands.iter().find(|it| it.line == *line));
        let said = command.filter(|_| looked.is_none()).map_or(message, |it| &it.said).clone();
        view! {
            <li class="error">
                <button class="place" title=format!("Go to line {line}") on:click=move |_| go_to.run(line)>
                    {line}
                </button>
                <div><p>{said}</p>{looked.as_ref().map(place)}</div>
            </li>
        }
    };
    // A command that only repeats its checks' words needs no row.
    let failed = || report.marks.iter().filter(|it| !it.passed);
    let is_command = |mark: &Mark| report.commands.iter().any(|it| it.line == mark.line);
    let repeats = |mark: &Mark| {
        is_command(mark) && failed().any(|it| !is_command(it) && mark.message.contains(&it.message))
    };
    view! {
        {headline(&report.summary, report.verdict.is_failure())}
        <ul class="problems">{failed().filter(|it| !repeats(it)).map(row).collect_view()}</ul>
    }
    .into_any()
}

fn place(Looked { lines, notes }: &Looked) -> AnyView {
    let row = |(number, text): &(usize, String)| {
        let said = notes.iter().filter(|it| it.0 == *number);
        let said = said
            .map(|it| view! { <div class="pointer">{format!("     ^ {}", it.1)}</div> })
            .collect_view();
        view! { <div class:diff-removed=!said.is_empty()>{format!("{number:4} {text}")}</div> {said} }
    };
    let rows = lines.iter().map(row).collect_view();
    view! { <pre class="excerpt" tabindex="0" aria-label="Where it looked">{rows}</pre> }.into_any()
}
