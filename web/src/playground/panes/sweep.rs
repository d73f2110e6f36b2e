//! A sweep's progress, its chart, and its points to choose from.

use crate::{
    controls::{Chart, fault, hint},
    playground::work::{
        Playground,
        study::{self, Findings, SweepSubject},
    },
};
use leptos::prelude::*;
use lowerdeck_api::{
    Target,
    study::{Offer, Rate, SweepPlan, SweepPoint, Tuning},
};
use lowerdeck_model::{playground::Action, units};
use lowerdeck_wire::{ChartAxis, ChartSpec, Marks, Series};

#[component]
pub fn SweepStudy(page: Playground) -> impl IntoView {
    let studied = study::studied(page.subject);
    let offer = Memo::new(move |_| {
        Some(studied.get()?.map(|it| match it.offers.sweep.clone() {
            Offer::Ready(plan) => Ok(SweepSubject { subject: it.subject.clone(), plan }),
            Offer::Obstacle(obstacle) => Err(obstacle.message),
        }))
    });
    let sweeper = move |of| view! { <Sweeper page of /> }.into_any();
    move || Some(offer.get()?.map_or_else(fault, |offer| offer.map_or_else(hint, sweeper)))
}

#[derive(Clone, Copy)]
struct Points {
    page: Playground,
    default: Option<Tuning>,
    findings: Memo<Findings>,
}

#[component]
fn Sweeper(page: Playground, of: SweepSubject) -> impl IntoView {
    let (sweep, plan) = (page.sweep, of.plan.clone());
    // Nobody would see its progress, and it would hold up what they do next.
    on_cleanup(move || sweep.stop());
    let enlarged: Vec<_> = plan.enlarged.0.iter().map(|input| &*input.text).collect();
    let inputs = match &enlarged[..] {
        [] => "the run's inputs".to_owned(),
        texts => format!("{}, since the run's inputs are too small", texts.join(" and ")),
    };
    let [tile, unroll] = match plan.target {
        Target::Cpu => {
            ["the elements that a thread takes at a time", "the vectors in a turn of the loop"]
        }
        Target::Gpu => ["the threads in a block", "the elements per thread"],
    };
    let count = plan.tile_sizes.len() * plan.unroll_factors.len();
    let (default, of) = (plan.default, StoredValue::new(of));
    let findings = Memo::new(move |_| sweep.findings_for(&of.read_value()));
    let points = Points { page, default, findings };
    let done = move || findings.read().sweep.as_ref().map_or(0, |sweep| sweep.points.len());
    let is_begun = Memo::new(move |_| sweep.is_running.get() || done() > 0);
    let toggle = move |_| match sweep.is_running.get() {
        true => sweep.stop(),
        false => sweep.start(of.get_value()),
    };
    let spec = Signal::derive(move || points.chart(&of.read_value().plan));
    view! {
        <div class="row">
            <button on:click=toggle>
                {move || if sweep.is_running.get() { "Stop the sweep" } else { "Start the sweep" }}
            </button>
            <progress aria-label="Points timed" max=count value=done />
            <span class="hint">{done} " of " {count}</span>
        </div>
        {move || findings.get().fault.map(fault)}
        <Show when=move || is_begun.get()>
            <Chart label="GB/s by tile size, a line for each unroll factor" spec />
            {points.best()}
            {points.table(&plan)}
        </Show>
        {hint(format!(
            "Times each pair of a tile size ({tile}) and an unroll factor ({unroll}), on {inputs}. \
             Other work on the server shows as noise: if in doubt, sweep again."
        ))}
    }
}

impl Points {
    fn rate_at(self, tuning: Tuning) -> Option<Rate> {
        self.findings.read().sweep.as_ref()?.at(tuning)
    }

    fn fastest(self) -> Option<SweepPoint> {
        self.findings.read().sweep.as_ref()?.best
    }

    fn is_in_effect(self, tuning: Tuning) -> bool {
        let options = &self.page.state.read().program.options;
        let product = |factors: &Option<Vec<u64>>| factors.as_ref().map(|it| it.iter().product());
        let tile_size = product(&options.tile_size).or(self.default.map(|it| it.tile_size));
        let unroll = product(&options.unroll_factors).or(self.default.map(|it| it.unroll));
        tile_size.zip(unroll) == Some((tuning.tile_size, tuning.unroll))
    }

    fn apply(self, tuning: Tuning) {
        self.page.act_and_run(Action::Tune(tuning));
    }

    fn best(self) -> impl IntoView {
        let best = Memo::new(move |_| self.fastest());
        let text = move || {
            let SweepPoint { tuning: Tuning { tile_size, unroll }, rate } = best.get()?;
            let gain = self.findings.read().sweep.as_ref()?.gain;
            let gain = gain.map(|gain| format!(", {gain:.2} times the default"));
            Some(format!(
                "Best: tile {tile_size}, unroll {unroll}, at {} GB/s{}.",
                units::three_digits(rate.gigabytes_per_second),
                gain.unwrap_or_default()
            ))
        };
        let apply = move |_| best.get().into_iter().for_each(|it| self.apply(it.tuning));
        view! {
            <p>
                <button disabled=move || best.read().is_none() on:click=apply>
                    "Apply the best"
                </button>
            </p>
            <p class="best-point">{text}</p>
        }
    }

    fn table(self, SweepPlan { tile_sizes, unroll_factors, .. }: &SweepPlan) -> AnyView {
        let head = |&unroll: &u64| view! { <th scope="col">"unroll " {unroll}</th> };
        let heads = unroll_factors.iter().map(head).collect_view();
        let rows = tile_sizes.iter().map(|&tile_size| {
            let cells =
                unroll_factors.iter().map(|&unroll| self.cell(Tuning { tile_size, unroll }));
            view! { <tr><th scope="row">{tile_size}</th>{cells.collect_view()}</tr> }
        });
        view! {
            <table class="points" aria-label="GB/s at each point">
                <thead><tr><th scope="col">"tile"</th>{heads}</tr></thead>
                <tbody>{rows.collect_view()}</tbody>
            </table>
        }
        .into_any()
    }

    fn cell(self, tuning: Tuning) -> impl IntoView {
        let rate = Memo::new(move |_| self.rate_at(tuning));
        let is_best = move || self.fastest().is_some_and(|best| best.tuning == tuning);
        let button = move |rate: Rate| {
            view! {
                <button
                    class:best=is_best
                    title=format!("Apply tile {}, unroll {}", tuning.tile_size, tuning.unroll)
                    aria-pressed=move || self.is_in_effect(tuning).to_string()
                    on:click=move |_| self.apply(tuning)
                >
                    {units::three_digits(rate.gigabytes_per_second)}
                </button>
            }
        };
        view! { <td>{move || rate.get().map(button)}</td> }
    }

    fn chart(self, SweepPlan { tile_sizes, unroll_factors, .. }: &SweepPlan) -> ChartSpec {
        let series = unroll_factors.iter().map(|&unroll| {
            let rates =
                tile_sizes.iter().map(|&tile_size| self.rate_at(Tuning { tile_size, unroll }));
            let ys = rates.map(|rate| rate.map_or(f64::NAN, |rate| rate.gigabytes_per_second));
            Series { label: format!("unroll {unroll}"), ys: ys.collect() }
        });
        ChartSpec {
            x: ChartAxis { label: "tile size", base: Some(2) },
            y: ChartAxis { label: "GB/s", base: None },
            xs: tile_sizes.iter().map(|&size| size as f64).collect(),
            series: series.collect(),
            marks: Marks::Both,
        }
    }
}
