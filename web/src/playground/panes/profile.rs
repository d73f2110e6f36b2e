//! Asks where a run's time goes, and sums up the answer. The gutters have the rest.

use crate::{
    controls::{hint, with_code},
    playground::work::Playground,
};
use leptos::prelude::*;
use lowerdeck_api::{Device, HotLoop, Profile, Run};
use lowerdeck_model::{
    trace::{Look, Spot},
    units,
};

const ASSEMBLY: &str = "emit-assembly";

pub fn button(page: Playground, run: &Run) -> AnyView {
    let title = "Sample the run, and show each line's share of the time in the gutters";
    let button =
        view! { <button title=title on:click=move |_| page.profile_now()>"Profile"</button> };
    (run.device == Device::Cpu).then_some(button).into_any()
}

#[component]
pub fn ProfileSummary(page: Playground, profile: Profile) -> impl IntoView {
    let (samples, elsewhere) =
        (units::count(profile.samples as usize, "sample"), 100.0 * profile.elsewhere);
    let method = format!(
        "The gutters of the source and of the assembly have each line's share of {samples}. \
         {elsewhere:.0}% were in libraries, or waiting for another thread."
    );
    let hottest = profile.hottest_loop.map(
        |HotLoop { first_line, share, instructions, cycles, bottleneck, .. }| {
            let show = move |_| {
                page.viewer.look(Look::At(ASSEMBLY.into()));
                page.viewer.look(Look::ChooseNothing);
                page.viewer.look(Look::Choose(Spot {
                    step: ASSEMBLY.into(),
                    line: first_line + 1,
                    value: None,
                }));
            };
            let cycles = cycles
                .map(|it| format!(", which take {it} cycles by `llvm-mca`"))
                .unwrap_or_default();
            let text = format!(
                "The hottest loop has {:.0}% of the time. A turn is {}{cycles}. {bottleneck} ",
                100.0 * share,
                units::count(instructions, "instruction"),
            );
            view! { <p>{with_code(&text)} <button on:click=show>"Show the loop"</button></p> }
        },
    );
    view! { <section class="performance" aria-label="Profile">{hottest} {hint(method)}</section> }
}
