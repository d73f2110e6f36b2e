//! A run's place under the most that the machine computes and moves. Both axes are logarithmic.

use crate::{client, controls::hint, latest::Latest};
use leptos::prelude::*;
use lowerdeck_api::{Roofline, Work};
use lowerdeck_model::units;

/// The picture, and the frame inside it: left, top, right and bottom.
const SIZE: &str = "0 0 300 104";
const FRAME: [f64; 4] = [1.0, 1.0, 299.0, 88.0];

#[component]
pub fn RooflineChart(work: Work) -> impl IntoView {
    let answer = RwSignal::new(None::<Result<Roofline, String>>);
    Latest::scoped().start(async move {
        answer.set(Some(client::get("roofline".into()).await.map_err(|it| it.to_string())));
    });
    move || match answer.get() {
        Some(Ok(roofline)) => chart(&work, &roofline),
        Some(Err(cause)) => hint(format!("The machine's roof could not be measured: {cause}")),
        None => view! {
            <svg class="roofline" viewBox=SIZE role="img" aria-label="Measuring the machine">
                <text x="1" y="48">"Measuring the machine…"</text>
            </svg>
            <p class="hint">"\u{a0}"</p>
        }
        .into_any(),
    }
}

fn chart(work: &Work, roofline: &Roofline) -> AnyView {
    let [peak, bandwidth] = roofline.roofs(work);
    let (rate, ridge) = (1e9 * work.gigaflops.unwrap_or_default(), peak / bandwidth);
    let intensity = work.flops.unwrap_or_default() as f64 / work.bytes as f64;
    let [least, most] = [(ridge / 16.0).min(intensity / 2.0), (ridge * 16.0).max(intensity * 2.0)];
    let [lowest, highest] = [(least * bandwidth).min(rate / 2.0), 3.0 * peak.max(rate)];
    let [left, top, right, bottom] = FRAME;
    let x = |it: f64| left + (right - left) * (it / least).ln() / (most / least).ln();
    let y = |it: f64| bottom + (top - bottom) * (it / lowest).ln() / (highest / lowest).ln();
    let roof = format!("M{left} {} L{} {} H{right}", y(least * bandwidth), x(ridge), y(peak));
    let (share, bound) = match intensity < ridge {
        true => (rate / (intensity * bandwidth), "a copy's bandwidth"),
        false => (rate / peak, "the peak"),
    };
    let threads = units::count(roofline.threads as usize, "thread");
    let verdict = format!("{}% of {bound} on {threads}.", units::three_digits(100.0 * share));
    let giga = |it: f64| units::three_digits(it / 1e9);
    view! {
        <svg class="roofline" viewBox=SIZE role="img" aria-label=format!("Roofline: {verdict}")>
            <path class="frame" d=format!("M{left} {top} V{bottom} H{right}") />
            <path class="roof" d=roof />
            <circle cx=x(intensity) cy=y(rate) r="4" />
            <text x=right y="10" text-anchor="end">{format!("peak {} GFLOP/s", giga(peak))}</text>
            <text x="6" y="10">{format!("copy {} GB/s", giga(bandwidth))}</text>
            <text x="150" y="101" text-anchor="middle">
                {format!("{} operations for each byte", units::three_digits(intensity))}
            </text>
        </svg>
        {hint(verdict.clone())}
    }
    .into_any()
}
