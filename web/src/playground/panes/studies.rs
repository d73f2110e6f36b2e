//! The choice between a run's values and the studies of it.

use super::{plot::PlotStudy, speed::SpeedStudy, sweep::SweepStudy};
use crate::{
    on_demand::on_demand,
    playground::model::{Playground, Visit, study::Study},
};
use leptos::prelude::*;
use lowerdeck_api::study::LargerInputs;

#[component]
pub fn StudyPicker(page: Playground) -> impl IntoView {
    let button = move |study: Study| {
        view! {
            <button
                hidden=move || !study.is_offered(page.state.read().simulate)
                aria-pressed=move || (page.study.get() == study).to_string()
                on:click=move |_| page.change(Visit::New, |state| state.study = study)
            >
                {study.title()}
            </button>
        }
    };
    view! {
        <Show when=move || page.is_template.get()>
            <div class="studies view-tabs" role="group" aria-label="Results">
                {Study::ALL.map(button).collect_view()}
            </div>
        </Show>
    }
}

/// Nothing for the values, which are the run pane's own.
pub fn study(page: Playground, study: Study) -> Option<AnyView> {
    let body = match study {
        Study::Values => return None,
        Study::Speed => on_demand!(tools, |page: Playground| view! { <SpeedStudy page /> }),
        Study::Plot => on_demand!(tools, |page: Playground| view! { <PlotStudy page /> }),
        Study::Sweep => on_demand!(tools, |page: Playground| view! { <SweepStudy page /> }),
    };
    Some(view! { <section class="study" aria-label=study.title()>{body}</section> }.into_any())
}

pub fn enlarge(page: Playground, LargerInputs(inputs): &LargerInputs) {
    let texts = inputs.iter().map(|input| (input.index, input.text.clone()));
    page.change_and_run(|state| state.inputs.extend(texts));
}

pub fn hint(text: impl Into<String>) -> AnyView {
    view! { <p class="hint">{text.into()}</p> }.into_any()
}

pub fn fault(text: impl Into<String>) -> AnyView {
    view! { <p class="fault" role="alert">{text.into()}</p> }.into_any()
}
