//! What a stop shows besides code: messages, a run's values, a plot, a GPU's threads.

use crate::{
    controls::{Chart, KernelTable, LaunchMap, with_code},
    results::{rates::rates, run},
};
use leptos::prelude::*;
use lowerdeck_api::{
    Run, Tensor,
    lesson::{Notation, Sight, Tour},
};
use lowerdeck_model::units;
use lowerdeck_wire::{ChartAxis, ChartSpec, Marks, Series};

pub fn of(tour: &Tour, sight: Sight) -> Option<AnyView> {
    let messages = sight.problem.iter().chain(&sight.messages);
    let mut parts: Vec<_> =
        messages.map(|it| view! { <p class="message">{with_code(it)}</p> }.into_any()).collect();
    match (sight.code.map(|code| code.notation), &tour.run, &tour.gpu) {
        (None, Some(run), _) if sight.problem.is_none() => parts.extend(of_run(tour, run)),
        (Some(Notation::Ptx), _, Some(code)) if !code.kernels.is_empty() => {
            parts.push(view! { <KernelTable code=code.clone() /> }.into_any());
        }
        _ => {}
    }
    (!parts.is_empty())
        .then(|| view! { <div class="results" tabindex="0">{parts}</div> }.into_any())
}

fn of_run(tour: &Tour, run: &Run) -> Vec<AnyView> {
    if let ([x, names @ ..], [xs, outputs @ ..]) = (&tour.plot[..], &run.outputs[..]) {
        return names.iter().zip(outputs).map(|(y, ys)| plot([x, y], [xs, ys])).collect();
    }
    let inputs = tour.inputs.iter().zip(1..).map(|(text, number)| {
        view! { <p><b>{format!("Input {number} ")}</b> <code>{text.clone()}</code></p> }.into_any()
    });
    // The time of a single call says little.
    let timing = (run.calls > 1 || run.gpu.is_some()).then(|| run::timing(run));
    let rates = rates(run, ().into_any()).filter(|_| run.calls > 1);
    let gain = tour.gain.map(|gain| {
        view! { <p><b>{units::three_digits(gain)}</b> " times as fast as the step before."</p> }
            .into_any()
    });
    let map = run.gpu.clone().map(|gpu| view! { <LaunchMap gpu /> }.into_any());
    inputs
        .chain(timing)
        .chain(gain)
        .chain(rates)
        .chain(map)
        .chain([run::outputs(run.clone(), None, false).into_any()])
        .collect()
}

fn plot(names: [&String; 2], tensors: [&Tensor; 2]) -> AnyView {
    let [x, y] = names.map(|name| ChartAxis { label: name.clone().leak(), base: None });
    let [xs, ys] = tensors.map(|it| it.elements().iter().map(|it| it.as_complex().0).collect());
    let (label, series) = (y.label, vec![Series { label: y.label.into(), ys }]);
    view! { <Chart label spec=ChartSpec { x, y, xs, series, marks: Marks::Line } /> }.into_any()
}
