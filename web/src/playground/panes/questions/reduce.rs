//! A failure, made small.

use super::controls::{asked, share};
use crate::{
    controls::{fault, hint},
    playground::work::Playground,
    results::answers,
};
use leptos::prelude::*;
use lowerdeck_api::question::{Answered, Reduction};
use lowerdeck_model::{
    link::inputs,
    playground::{Program, State},
};

const METHOD: &str = "Takes out ops and passes for as long as a crash, a pass's error or a changed \
                      answer stays the same.";

#[component]
pub fn ReduceStudy(page: Playground) -> impl IntoView {
    let (controls, answer) = asked::<Reduction>(page, "reduce");
    let found = move || answer().map(|it| it.map_or_else(fault, |it| shown(page, &it)));
    view! { {controls} {found} {hint(METHOD)} }
}

fn shown(page: Playground, Answered { answer, trace }: &Answered<Reduction>) -> AnyView {
    let request = &answer.request;
    let mut state = State::from(Program::of_request(
        request,
        request.source.as_deref().unwrap_or_default().into(),
    ));
    if let Some(run) = &request.run {
        state.call.entry.clone_from(&run.entry);
        state.call.inputs =
            run.inputs.iter().map(|it| inputs::text(it, None)).enumerate().collect();
    }
    let open = move |_| {
        page.open(state.clone());
        page.announcer.say_undoable("Opened the reduced program.".into());
    };
    view! {
        <div class="row"><button on:click=open>"Open the result"</button> {share(trace.clone(), String::new())}</div>
        {answers::reduction(answer)}
    }
    .into_any()
}
