//! A run's rates, beside those of a copy.

use super::enlarging::enlarge;
use crate::{
    controls::{hint, unloaded, with_code},
    latest::Latest,
    playground::work::{
        Playground,
        study::{self, Subject},
    },
};
use leptos::prelude::*;
use lowerdeck_api::{
    Device,
    study::{LargerInputs, ObstacleKind, Offer, Rate, Speed},
};
use lowerdeck_model::units;
use std::sync::Arc;

#[component]
pub fn SpeedStudy(page: Playground) -> impl IntoView {
    let studied = study::studied(page.subject);
    move || {
        Some(studied.get()?.map_or_else(unloaded, |studied| match studied.offers.speed.clone() {
            Offer::Ready(kernel) => {
                view! { <Rates subject=studied.subject.clone() kernel /> }.into_any()
            }
            Offer::Obstacle(it) if it.kind == ObstacleKind::TooSmall => {
                let offer = larger_inputs(page, studied.offers.timed_inputs.clone());
                view! { <p>{with_code(&it.message)}</p> {offer} }.into_any()
            }
            Offer::Obstacle(it) => hint(it.message),
        }))
    }
}

fn larger_inputs(page: Playground, offer: Offer<LargerInputs>) -> AnyView {
    match offer {
        Offer::Obstacle(it) => hint(it.message),
        Offer::Ready(inputs) => {
            let run = move |_| enlarge(page, &inputs);
            view! { <p><button on:click=run>"Run on large inputs"</button></p> }.into_any()
        }
    }
}

#[component]
fn Rates(subject: Arc<Subject>, kernel: Rate) -> impl IntoView {
    let (whose, means) = match subject.device {
        Device::Gpu => ("card", "the card".to_owned()),
        _ => ("machine", format!("up to {}", units::count(subject.threads as usize, "thread"))),
    };
    let method = format!(
        "A call reads and writes {} in all. The copy is a tf.Identity kernel that moves as many, \
         also on {means}. Both rates are of the median call.",
        units::count(kernel.bytes as usize, "byte"),
    );
    let answer = RwSignal::new(None::<Result<Speed, String>>);
    Latest::scoped().start(async move {
        answer.set(Some(subject.speed().await.map_err(|error| error.to_string())));
    });
    let copy = move || Some(answer.get()?.ok()?.copy.gigabytes_per_second);
    let own = kernel.gigabytes_per_second;
    let bar = move |rate: Option<f64>| {
        let share = rate.zip(copy()).map_or(0.0, |(rate, copy)| rate / own.max(copy));
        format!("{}%", 100.0 * share)
    };
    let verdict = move || match answer.get() {
        None => view! { <p>"Timing the copy…"</p> }.into_any(),
        Some(Err(cause)) => unloaded(cause),
        Some(Ok(speed)) => {
            let percent = format!("{:.0}%", 100.0 * speed.share_of_copy);
            view! { <p><b>{percent}</b> {format!(" of this {whose}'s copy rate.")}</p> }.into_any()
        }
    };
    view! {
        <table class="rates" aria-label="Rates">
            <thead>
                <tr><th /><th scope="col">"elements/s"</th><th scope="col">"GB/s"</th><th /></tr>
            </thead>
            <tbody>
                <tr>
                    <th scope="row">"kernel"</th>
                    <td>{units::prefixed(kernel.elements_per_second)}</td>
                    <td>{units::three_digits(own)}</td>
                    <td class="share"><div style:width=move || bar(Some(own)) /></td>
                </tr>
                <tr>
                    <th scope="row">"copy"</th>
                    <td />
                    <td>{move || copy().map(units::three_digits)}</td>
                    <td class="share"><div style:width=move || bar(copy()) /></td>
                </tr>
            </tbody>
        </table>
        {verdict}
        {hint(method)}
    }
}
