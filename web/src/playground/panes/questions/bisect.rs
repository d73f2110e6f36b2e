//! Which pass changed the answer: when asked, and unasked after a run of one's own pipeline.

use super::controls::{asked, share};
use crate::{
    controls::{fault, hint, with_code},
    playground::work::{Playground, asking::Asking},
    results::answers,
};
use leptos::prelude::*;
use lowerdeck_api::{
    Request, StepIndex,
    question::{Answered, Bisection, Question},
};
use lowerdeck_model::{
    link::inputs,
    playground::{Action, Study},
};

const METHOD: &str = "Finishes each step's IR with plain, and runs it on the same inputs. With none \
                      typed, it tries several, edge values among them.";

#[component]
pub fn BisectStudy(page: Playground) -> impl IntoView {
    let (controls, answer) = asked::<Bisection>(page, "bisect");
    let found = move || answer().map(|it| it.map_or_else(fault, |it| shown(page, &it)));
    view! { {controls} {found} {hint(METHOD)} }
}

fn show_change(page: Playground, step: StepIndex) -> AnyView {
    let show = move |_| {
        page.current.get().iter().for_each(|it| page.act(Action::ShowChange(it.key(step))))
    };
    view! { <button on:click=show>"Show the pass"</button> }.into_any()
}

fn shown(page: Playground, Answered { answer, trace }: &Answered<Bisection>) -> AnyView {
    let step = answer.changed_by.as_ref().map(|it| it.step);
    let texts: Vec<_> = answer.inputs.iter().map(|it| inputs::text(it, None)).enumerate().collect();
    let take = (!texts.is_empty()).then(|| {
        let take = move |_| {
            page.act(Action::PickStudy(Study::Values));
            page.act_and_run(Action::SetInputs(texts.clone()));
        };
        view! { <button on:click=take>"Run these inputs"</button> }
    });
    let place = step.map(|it| format!("?step={it}&view=diff")).unwrap_or_default();
    view! {
        {answers::bisection(answer)}
        <div class="row">{step.map(|it| show_change(page, it))} {take} {share(trace.clone(), place)}</div>
    }
    .into_any()
}

/// Says nothing unless the pipeline has changed the answer of this run.
#[component]
pub fn ChangedAnswer(page: Playground, request: Request) -> impl IntoView {
    let asking = Asking::<Bisection>::scoped();
    asking.start(
        "bisect",
        Question { request: Some(request), if_changed: true, ..Question::default() },
        0,
    );
    move || {
        let found = asking.ended.get()?.1.ok()?;
        let (step, findings) =
            (found.answer.changed_by.as_ref()?.step, found.answer.agreement.iter());
        let first = findings.flat_map(|it| &it.findings).next().map_or("", |it| &it.text);
        Some(view! {
            <div class="changed-answer" role="alert">
                <p><b class="fault">{with_code(&found.answer.summary)}</b> " " {with_code(first)}</p>
                {show_change(page, step)}
                <button on:click=move |_| page.act(Action::PickStudy(Study::Reduce))>"Reduce it"</button>
            </div>
        })
    }
}
