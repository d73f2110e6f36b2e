//! A unary template's curve, and its error.

use super::studies::{fault, hint};
use crate::{
    controls::{Chart, ChartAxis, ChartSpec, Marks, Series},
    latest::Latest,
    playground::model::{
        Playground, Visit,
        study::plot::{self, Accuracy, Plot},
    },
    units,
};
use leptos::prelude::*;
use lowerdeck_api::Element;

#[component]
pub fn PlotStudy(page: Playground) -> impl IntoView {
    let obstacle = Memo::new(move |_| plot::types(&*page.subject.get()?).err());
    move || obstacle.get().map_or_else(|| view! { <RangeAndPlot page /> }.into_any(), hint)
}

#[component]
fn RangeAndPlot(page: Playground) -> impl IntoView {
    let texts = Memo::new(move |_| {
        let state = page.state.read();
        [state.plot_from.clone(), state.plot_to.clone()]
    });
    let answer = RwSignal::new(None::<Result<Plot, String>>);
    let is_busy = RwSignal::new(true);
    let task = Latest::scoped();
    Effect::new(move || {
        let Some(subject) = page.subject.get() else { return };
        let range = plot::read_range(&texts.read(), plot::default_range(&subject));
        is_busy.set(true);
        task.start(async move {
            answer.set(Some(async { plot::measure(&subject, range?).await }.await));
            is_busy.set(false);
        });
    });
    let end = move |end: usize, label: &'static str| {
        let default =
            move || page.subject.get().map(|it| plot::default_range(&it)[end].to_string());
        let set = move |event| {
            page.change(Visit::New, |state| {
                let text = if end == 0 { &mut state.plot_from } else { &mut state.plot_to };
                *text = event_target_value(&event);
            });
        };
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
        x: ChartAxis { label: "x", base: plot.is_logarithmic.then_some(10) },
        y: ChartAxis { label, base: None },
        xs: plot.xs.clone(),
        series: vec![Series { label: label.into(), ys }],
        marks,
    };
    let drawn = plot.without_spikes();
    let extent = extent(plot, &drawn);
    let is_whole = plot.input.int_range().is_some() && plot.xs.len() < 64;
    let curve = spec("f(x)", drawn, if is_whole { Marks::Both } else { Marks::Line });
    let error = match &plot.accuracy {
        Err(cause) => view! { <p>{cause.clone()}</p> }.into_any(),
        Ok(accuracy) => {
            let dots = spec("error in ulp", accuracy.ulps.clone(), Marks::Dots);
            view! { {verdict(plot, accuracy)} <Chart label="The error in ulp" spec=dots /> }
                .into_any()
        }
    };
    view! { <Chart label="The kernel's results" spec=curve /> {error} {hint(extent)} }.into_any()
}

/// How many points there are, and which of them the curve leaves out.
fn extent(plot: &Plot, drawn: &[f64]) -> String {
    let count = |ys: &[f64], test: fn(f64) -> bool| ys.iter().filter(|&&y| test(y)).count();
    let nans = count(&plot.ys, f64::is_nan);
    let left_out = [
        (nans, "NaN"),
        (count(&plot.ys, f64::is_infinite), "infinite"),
        (count(drawn, f64::is_nan) - nans, "far off the scale"),
    ];
    let left_out = left_out.iter().filter(|(count, _)| *count > 0);
    let left_out: Vec<_> = left_out.map(|(count, kind)| format!("{count} {kind}")).collect();
    let points = format!("{} of {}.", units::count(plot.xs.len(), "value"), plot.input);
    match left_out.is_empty() {
        true => points,
        false => format!("{points} Results not on the curve: {}.", left_out.join(", ")),
    }
}

fn verdict(plot: &Plot, accuracy: &Accuracy) -> impl IntoView + use<> {
    let name = |x: f64| Element::Float(x).display(plot.input);
    let errors = plot.xs.iter().zip(&accuracy.ulps).map(|(&x, ulps)| (x, ulps.abs()));
    let (finite, unlike): (Vec<_>, Vec<_>) = errors.partition(|(_, ulps)| ulps.is_finite());
    let worst = finite.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(x, ulps)| {
        let place = if ulps > 0.0 { format!(" at x = {}", name(x)) } else { String::new() };
        let floor = " A result below 1 is measured in the ulp of 1.";
        view! {
            <p class="worst">
                "Worst error: " <b>{units::three_digits(ulps)} " ulp"</b> {place}
                ", against " {accuracy.reference} "." {accuracy.is_in_ulp_of_one.then_some(floor)}
            </p>
        }
    });
    let unlike = unlike.first().map(|&(x, _)| {
        let (points, first) = (units::count(unlike.len(), "point"), name(x));
        fault(format!(
            "The kernel and the reference disagree on a NaN or an infinity at {points}, \
             first at x = {first}."
        ))
    });
    (worst, unlike)
}
