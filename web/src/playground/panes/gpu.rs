//! What the run pane has only for a GPU: the switch that simulates one, and the launches.

use super::enlarging::enlarge;
use crate::{
    controls::LaunchMap,
    on_demand::on_demand,
    playground::work::{Outcome, Playground, study},
};
use leptos::prelude::*;
use lowerdeck_api::{Device, GpuRun, Target};
use lowerdeck_model::playground::Action;

#[component]
pub fn SimulateSwitch(page: Playground) -> impl IntoView {
    let is_on = move || page.state.read().call.simulate;
    view! {
        <label
            class="switch"
            title="Run the kernels on the CPU, block by block and thread by thread"
            hidden=move || !is_on() && page.state.read().program.options.target == Target::Cpu
        >
            <input
                type="checkbox"
                prop:checked=is_on
                on:change=move |_| page.act_and_run(Action::FlipSimulate)
            />
            "Simulate"
        </label>
    }
}

pub fn launches(page: Playground, outcome: &Outcome) -> Option<AnyView> {
    let run = outcome.run.as_ref()?;
    let gpu = run.gpu.clone()?;
    let may_grow = run.device == Device::SimulatedGpu && page.subject.read().is_some();
    let offer = may_grow.then(|| on_demand!(extras, |page: Playground| more_elements(page)));
    let map = on_demand!(extras, |gpu: GpuRun| view! { <LaunchMap gpu /> });
    Some((map, offer).into_any())
}

/// One block's map shows little, and a template takes any size.
fn more_elements(page: Playground) -> impl IntoView {
    let studied = study::studied(page.subject);
    move || {
        let inputs = studied.get()?.ok()?.offers.mapped_inputs.clone()?;
        let run = move |_| enlarge(page, &inputs);
        Some(view! { <button on:click=run>"Run on more elements"</button> })
    }
}
