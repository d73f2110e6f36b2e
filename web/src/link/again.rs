//! Compiles a link's request today, and shows what differs.

use super::{
    changes::{Finding, findings},
    facts,
    problems::problems,
    reader::Reader,
    store,
};
use crate::{
    client,
    controls::{DiffSize, TextDiff, sentence},
    latest::Latest,
    results::{comparison::tone, run},
};
use futures::future::try_join;
use leptos::prelude::*;
use lowerdeck_api::{
    Request, Trace,
    agreement::{Changes, Verdict},
    link::Link,
};
use lowerdeck_model::{trace::Toggle, units};

#[component]
pub fn Again(reader: Reader, close: impl Fn() + 'static) -> impl IntoView {
    let answer = RwSignal::new(None);
    Latest::scoped().start(async move { answer.set(Some(again(&reader.link()).await)) });
    let body = move || match &*answer.read() {
        None => view! { <p class="hint lack" role="status">"Compiling…"</p> }.into_any(),
        Some(Ok((traces, changes))) => report(reader, traces.each_ref(), changes),
        Some(Err(error)) => {
            let text = format!("It was not run again. {}", sentence(&error.to_string()));
            view! { <p class="fault lack" role="alert">{text}</p> }.into_any()
        }
    };
    view! {
        <section class="pane again" aria-label="Run again">
            <header>
                <h2>"The link (A) and today (B)"</h2>
                <span class="spacer" />
                <button on:click=move |_| close()>"Back to the link"</button>
            </header>
            {body}
        </section>
    }
}

/// The link's trace and today's, with their texts, and how they differ.
async fn again(link: &Link) -> Result<([Trace; 2], Changes), client::Error> {
    let request = Request { inline_text: true, ..link.request.clone() };
    let (then, now) = try_join(store::open_with_texts(&link.id), client::compile(&request)).await?;
    let changes = client::changes([&link.id, &now.id]).await?;
    Ok(([then.trace, now], changes))
}

fn report(reader: Reader, [then, now]: [&Trace; 2], changes: &Changes) -> AnyView {
    let found = findings(reader.link().request.language, [then, now], changes);
    let agreement = changes.agreement.clone();
    let (class, verdict) = match (found.len(), agreement.as_ref().map(|it| it.verdict)) {
        (0, None) => ("good", "Nothing differs: every step is the same.".into()),
        (0, Some(Verdict::Same)) => {
            ("good", "Nothing differs: every step and output is the same.".into())
        }
        (0, Some(verdict)) => (tone(verdict), "Every step is the same.".into()),
        (count, _) => ("fault", format!("{}.", units::count(count, "difference"))),
    };
    let both = facts::both([&reader.link().id, &now.id], Signal::stored(agreement.map(Ok)));
    let toolchain = match (then.made_by(), now.made_by()) {
        (then, now) if then == now => format!(" {now}, then and now."),
        (then, now) => format!(" {then} then, {now} now."),
    };
    let cached =
        now.cached.then_some(" Today's steps and their times are from the server's cache.");
    let said = (then.diagnostics != now.diagnostics).then(|| problems(&now.diagnostics, None));
    let outputs = now.run.clone().map(|today| {
        let timing = (today.calls > 0).then(|| run::timing(&today));
        let outputs =
            run::outputs(today, now.called(None), now.diagnostics.iter().any(|it| it.is_error()));
        view! {
            <details>
                <summary>"Today's run"</summary>
                <div class="results">{timing}{outputs}</div>
            </details>
        }
    });

    let chosen = RwSignal::new(found.iter().position(|finding| finding.texts.is_some()));
    let row = |(index, Finding { text, texts, .. }): (usize, Finding)| match texts {
        None => view! { <li>{text}</li> }.into_any(),
        Some(_) => view! {
            <li>
                <button
                    aria-pressed=move || (chosen.get() == Some(index)).to_string()
                    on:click=move |_| chosen.set(Some(index))
                >
                    {text}
                </button>
            </li>
        }
        .into_any(),
    };
    let rows = found.iter().cloned().enumerate().map(row).collect_view();
    let finding = Memo::new(move |_| found.get(chosen.get()?).cloned());
    let texts = Signal::derive(move || finding.get()?.texts);
    let diff = chosen.get_untracked().map(|_| {
        let made = RwSignal::new(None);
        let size = move || made.get().map(|diff| view! { <DiffSize diff /> });
        let wrap = reader.viewer.is_on(Toggle::Wrap);
        view! {
            <p class="bar-of-view">
                {move || finding.get().map(|it| it.caption)}
                <span class="remark">{size}</span>
            </p>
            <TextDiff label="What differs" texts side_by_side=false wrap made />
        }
    });
    view! {
        <div class="report">
            <p role="status"><b class=class>{verdict}</b>{toolchain}{cached}</p>
            {said}
            {both}
            {outputs}
            <ul class="findings" aria-label="Differences">{rows}</ul>
        </div>
        {diff}
    }
    .into_any()
}
