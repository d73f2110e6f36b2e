//! How much a run computed and moved in a second.

use super::roofline::RooflineChart;
use crate::on_demand::on_demand;
use leptos::prelude::*;
use lowerdeck_api::{Device, Run, Work};
use lowerdeck_model::units;

/// With less, the time is mostly the call's overhead, and has no place under a roof.
const LEAST_FLOPS: u64 = 1 << 14;

/// `beside` stands at the end of the line.
pub fn rates(run: &Run, beside: AnyView) -> Option<AnyView> {
    let work = run.work?;
    let flops = work.flops.zip(work.gigaflops).filter(|it| it.0 > 0);
    let figure =
        |rate: f64, unit: &'static str| view! { <b>{units::three_digits(rate)}</b> {unit} };
    let counted = match work.flops {
        Some(flops) => units::prefixed(flops as f64) + " floating-point operations",
        None => "The floating-point operations cannot be counted".into(),
    };
    let title = format!(
        "{counted}, from the source. The inputs and results have {}.",
        units::count(work.bytes as usize, "byte")
    );
    let is_placed = run.device == Device::Cpu && work.flops >= Some(LEAST_FLOPS) && work.bytes > 0;
    let roofline =
        is_placed.then(|| on_demand!(tools, |work: Work| view! { <RooflineChart work /> }));
    let line = view! {
        <div class="performance">
            <div class="rates-line">
                <p title=title>
                    {flops.map(|(_, rate)| figure(rate, " GFLOP/s "))}
                    {(work.bytes > 0).then(|| figure(work.gigabytes_per_second, " GB/s"))}
                </p>
                {beside}
            </div>
            {roofline}
        </div>
    };
    Some(line.into_any())
}
