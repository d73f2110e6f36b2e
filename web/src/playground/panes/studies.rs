//! The choice between a run's values and the studies of it.

use super::{
    plot::PlotStudy,
    questions::{BisectStudy, ReduceStudy, TestStudy},
    speed::SpeedStudy,
    sweep::SweepStudy,
    tune::TuneStudy,
};
use crate::{on_demand::on_demand, playground::work::Playground};
use leptos::prelude::*;
use lowerdeck_model::playground::{Action, Study};

#[component]
pub fn StudyPicker(page: Playground) -> impl IntoView {
    let button = move |study: Study| {
        let is_offered = move || {
            study.is_offered(
                page.is_template.get(),
                page.is_scripted.get(),
                page.state.read().call.simulate,
            )
        };
        view! {
            <button
                hidden=move || !is_offered()
                aria-pressed=move || (page.study.get() == study).to_string()
                on:click=move |_| page.act(Action::PickStudy(study))
            >
                {study.title()}
            </button>
        }
    };
    view! {
        <div class="studies view-tabs" role="group" aria-label="Results">
            {Study::ALL.map(button).collect_view()}
        </div>
    }
}

/// Nothing for the values, which are the run pane's own.
pub fn study(page: Playground, study: Study) -> Option<AnyView> {
    let body = match study {
        Study::Values => return None,
        Study::Bisect => on_demand!(tools, |page: Playground| view! { <BisectStudy page /> }),
        Study::Reduce => on_demand!(tools, |page: Playground| view! { <ReduceStudy page /> }),
        Study::Test => on_demand!(tools, |page: Playground| view! { <TestStudy page /> }),
        Study::Speed => on_demand!(tools, |page: Playground| view! { <SpeedStudy page /> }),
        Study::Plot => on_demand!(tools, |page: Playground| view! { <PlotStudy page /> }),
        Study::Sweep if page.is_scripted.get() => {
            on_demand!(tools, |page: Playground| view! { <TuneStudy page /> })
        }
        Study::Sweep => on_demand!(tools, |page: Playground| view! { <SweepStudy page /> }),
    };
    // A search of a script's sizes needs no run, and follows the request by itself.
    let is_stale = move || study.needs_a_run() && page.is_template.get() && page.is_run_stale.get();
    Some(
        view! { <section class="study" inert=is_stale aria-label=study.title()>{body}</section> }
            .into_any(),
    )
}
