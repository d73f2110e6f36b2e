//! A unary template's curve, and its error.

use crate::{
    controls::{Chart, fault, hint, unloaded, with_code},
    latest::Latest,
    playground::work::{Playground, study},
};
use leptos::prelude::*;
use lowerdeck_api::{
    Element,
    study::{Accuracy, Mismatches, Offer, Plot, Range, WorstError},
};
use lowerdeck_model::{
    playground::{Action, fields},
    units,
};
use lowerdeck_wire::{ChartAxis, ChartSpec, Marks, Series};

#[component]
pub fn PlotStudy(page: Playground) -> impl IntoView {
    let studied = study::studied(page.subject);
    let offer = Memo::new(move |_| Some(studied.get()?.map(|it| it.offers.plot.clone())));
    let default = Memo::new(move |_| match offer.get()? {
        Ok(Offer::Ready(Range { from, to })) => Some([from, to]),
        _ => None,
    });
    let obstacle = move || match offer.get()? {
        Ok(Offer::Ready(_)) => None,
        Ok(Offer::Obstacle(it)) => Some(hint(it.message)),
        Err(cause) => Some(unloaded(cause)),
    };
    view! {
        <Show when=move || default.read().is_some() fallback=move || obstacle>
            <RangeAndPlot page default />
        </Show>
    }
}

#[component]
fn RangeAndPlot(page: Playground, default: Memo<Option<[f64; 2]>>) -> impl IntoView {
    let texts = Memo::new(move |_| {
        let state = page.state.read();
        [state.panes.plot_from.clone(), state.panes.plot_to.clone()]
    });
    let answer = RwSignal::new(None::<Result<Plot, String>>);
    let is_busy = RwSignal::new(true);
    let task = Latest::scoped();
    Effect::new(move || {
        let Some(subject) = page.subject.get() else { return };
        let ends = texts.get();
        is_busy.set(true);
        task.start(async move {
            answer.set(Some(subject.plot(&ends).await));
            is_busy.set(false);
        });
    });
    let end = move |end: usize, label: &'static str| {
        let default = move || default.get().map(|ends| ends[end].to_string());
        let field = fields::named(["from", "to"][end]);
        let set = move |event| page.act(Action::Set(field, event_target_value(&event)));
        view! {
            <label class="picker">
                <span>{label}</span>
                <input
                    type="text"
                    spellcheck="false"
                    placeholder=default
                    prop:value=move || texts.read()[end].clone()
                    on:change=set
                />
            </label>
        }
    };
    let charts =
        move || answer.read().as_ref().map(|answer| answer.as_ref().map_or_else(fault, charts));
    view! {
        <div class="row" aria-busy=move || is_busy.get().to_string()>
            {end(0, "From")} {end(1, "To")}
            <span class="hint">{move || is_busy.get().then_some("Plotting…")}</span>
        </div>
        {charts}
    }
}

fn charts(plot: &Plot) -> AnyView {
    let spec = |label: &'static str, ys, marks| ChartSpec {
        x: ChartAxis { label: "x", base: plot.logarithmic.then_some(10) },
        y: ChartAxis { label, base: None },
        xs: plot.xs.clone(),
        series: vec![Series { label: label.into(), ys }],
        marks,
    };
    let is_drawn = |y: &f64| plot.scale.is_some_and(|it| (it.from..=it.to).contains(y));
    let drawn = reals(&plot.ys).map(|y| Some(y).filter(is_drawn).unwrap_or(f64::NAN)).collect();
    let is_whole = plot.input_type.int_range().is_some() && plot.xs.len() < 64;
    let curve = spec("f(x)", drawn, if is_whole { Marks::Both } else { Marks::Line });
    let error = plot.accuracy.as_ref().map(|accuracy| {
        let dots = spec("error in ulp", reals(&accuracy.ulps).collect(), Marks::Dots);
        view! { {verdict(plot, accuracy)} <Chart label="The error in ulp" spec=dots /> }
    });
    let obstacle = plot.obstacle.clone().map(|it| view! { <p>{with_code(&it.message)}</p> });
    view! {
        <Chart label="The kernel's results" spec=curve />
        {error}
        {obstacle}
        {hint(extent(plot))}
    }
    .into_any()
}

fn reals(values: &[Element]) -> impl Iterator<Item = f64> {
    values.iter().map(|value| value.as_complex().0)
}

/// How many points there are, and which of them the curve leaves out.
fn extent(plot: &Plot) -> String {
    let left_out =
        [(plot.nans, "NaN"), (plot.infinities, "infinite"), (plot.off_scale, "far off the scale")];
    let left_out = left_out.iter().filter(|(count, _)| *count > 0);
    let left_out: Vec<_> = left_out.map(|(count, kind)| format!("{count} {kind}")).collect();
    let points = format!("{} of {}.", units::count(plot.xs.len(), "value"), plot.input_type);
    match left_out.is_empty() {
        true => points,
        false => format!("{points} Results not on the curve: {}.", left_out.join(", ")),
    }
}

fn verdict(plot: &Plot, accuracy: &Accuracy) -> impl IntoView + use<> {
    let name = |x: f64| Element::Float(x).display(plot.input_type);
    let worst = accuracy.worst.map(|WorstError { x, ulps }| {
        let place = if ulps > 0.0 { format!(" at x = {}", name(x)) } else { String::new() };
        let floor = " A result below 1 is measured in the ulp of 1.";
        view! {
            <p class="worst">
                "Worst error: " <b>{units::three_digits(ulps)} " ulp"</b> {place} ", against "
                {accuracy.reference.name()} "." {accuracy.in_ulp_of_one.then_some(floor)}
            </p>
        }
    });
    let unlike = accuracy.mismatches.map(|Mismatches { count, first_x }| {
        let (points, first) = (units::count(count, "point"), name(first_x));
        fault(format!(
            "The kernel and the reference disagree on a NaN or an infinity at {points}, \
             first at x = {first}."
        ))
    });
    (worst, unlike)
}
