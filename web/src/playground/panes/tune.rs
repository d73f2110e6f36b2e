//! A search of a script's sizes: its progress, and its tries to choose from.

use crate::{
    controls::{fault, hint},
    playground::work::{Playground, tuning::Tuning},
};
use leptos::prelude::*;
use lowerdeck_api::tune::{Try, Tune};
use lowerdeck_model::{playground::Action, units};

const METHOD: &str = "Tries other values for each size of the transform script, from the best so \
                      far. A try's time counts only if it gives the script's own answer.";

#[component]
pub fn TuneStudy(page: Playground) -> impl IntoView {
    let tuning = Tuning::scoped();
    let found = Memo::new(move |_| tuning.found_for(&page.run_request().ok()?));
    let count = move |of: fn(&Tune) -> usize| found.read().as_ref().map_or(0, of);
    let (done, planned) = (move || count(|it| it.tries.len()), move || count(|it| it.planned));
    let toggle = move |_| match tuning.is_running.get() {
        true => tuning.stop(),
        false => tuning.start(page.run_request()),
    };
    let apply = move |pipeline: String| {
        tuning.stop();
        page.act_and_run(Action::PickPipeline(Some(pipeline)));
    };
    let row = move |tune: &Tune, at: usize| {
        let it @ Try { pipeline, nanos, fault, .. } = &tune.tries[at];
        let [ours, taken] = [(); 2].map(|()| pipeline.clone());
        let is_in_effect =
            move || page.state.read().program.options.pipeline.as_ref() == Some(&ours);
        let time = nanos.map(|nanos| {
            view! {
                <button
                    title="Apply these sizes"
                    aria-pressed=move || is_in_effect().to_string()
                    on:click=move |_| apply(taken.clone())
                >
                    {units::duration(nanos)}
                </button>
            }
        });
        view! { <tr class:best=at == tune.best><td>{tune.changes(it)}</td><td>{time} {fault.clone()}</td></tr> }
    };
    let findings = move || {
        let tune = found.get()?;
        let (best, mut order) = (&tune.tries[tune.best], (0..tune.tries.len()).collect::<Vec<_>>());
        order.sort_by_key(|&at| tune.tries[at].nanos.unwrap_or(u64::MAX));
        let text = format!("Best: {}, {:.2} times as fast.", tune.changes(best), tune.gain);
        let pipeline = best.pipeline.clone();
        Some(view! {
            <p><button on:click=move |_| apply(pipeline.clone())>"Apply the best"</button></p>
            <p class="best-point">{text}</p>
            <table class="tries" aria-label="Tries">
                <thead><tr><th scope="col">"sizes"</th><th scope="col">"median"</th></tr></thead>
                <tbody>{order.into_iter().map(|at| row(&tune, at)).collect_view()}</tbody>
            </table>
        })
    };
    view! {
        <div class="row">
            <button on:click=toggle>
                {move || if tuning.is_running.get() { "Stop the sweep" } else { "Start the sweep" }}
            </button>
            <progress aria-label="Tries timed" max=move || planned().max(1) value=done />
            <span class="hint">{move || (done() > 0).then(|| format!("{} of {}", done(), planned()))}</span>
        </div>
        {move || tuning.fault.get().map(fault)}
        {findings}
        {hint(METHOD.to_owned())}
    }
}
