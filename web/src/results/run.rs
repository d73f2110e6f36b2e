//! A run's time and its outputs.

use super::tensor::TensorTable;
use crate::controls::hint;
use leptos::prelude::*;
use lowerdeck_api::{Device, Function, Parameter, Run};
use lowerdeck_model::units;

/// A simulation's time says nothing of a GPU's, so it has a label in its place.
pub fn timing(run: &Run) -> AnyView {
    if run.device == Device::SimulatedGpu {
        let why = "The kernels ran on the CPU, thread by thread, so they were not timed.";
        return view! { <p class="timing" title=why><b class="tag">"simulated GPU"</b></p> }
            .into_any();
    }
    let calls = units::count(run.calls as usize, "call");
    let (median, least) = (units::duration(run.nanos.median), units::duration(run.nanos.min));
    let (unit, on) = match run.device {
        Device::Gpu => (" on the GPU", "The copies are not counted".to_owned()),
        _ => (" per call", format!("Up to {}", units::count(run.threads as usize, "thread"))),
    };
    let detail = format!("The median of {calls}; the fastest took {least}. {on}.");
    let why = "Other jobs had the server's cores meanwhile, so these times may be too long.";
    let crowded = run.crowded.then(|| view! { <b class="tag" title=why>"busy server"</b> " " });
    view! {
        <p class="timing" title=detail>
            {crowded}
            <b>{median}</b> {unit} <span>{format!(" · min {least} · {calls}")}</span>
        </p>
    }
    .into_any()
}

/// Which card it was, and where its time went.
fn card(run: &Run) -> Option<String> {
    let gpu = run.gpu.as_ref().filter(|_| run.calls > 0)?;
    let copies = gpu.copy_nanos.map(units::duration);
    let copies = copies.map(|time| format!(", and the copies to and from it {time}"));
    Some(format!(
        "On {}, {} took {}{}.",
        gpu.card.as_ref()?,
        units::count(gpu.launched as usize, "kernel"),
        units::duration(run.nanos.median),
        copies.unwrap_or_default()
    ))
}

/// `called` is the function that ran.
pub fn outputs(run: Run, called: Option<&Function>, has_failed: bool) -> impl IntoView + use<> {
    let named = called.map_or(&[][..], |it| &it.outputs);
    let card = card(&run).map(hint);
    let outputs = run
        .outputs
        .into_iter()
        .enumerate()
        .map(|(at, it)| (Parameter::label(named, "Output", at), it));
    let written = run.written.into_iter();
    let written = written.map(|it| (format!("Input {}, after the call", it.index + 1), it.tensor));
    let tables = outputs.chain(written).map(|(name, tensor)| view! { <TensorTable name tensor /> });
    let tables = tables.collect_view();
    let streams = [("stdout", run.stdout), ("stderr", run.stderr)].into_iter();
    let streams = streams.filter(|(_, text)| !text.is_empty()).map(|(name, text)| {
        view! {
            <figure aria-label=name>
                <figcaption><b>{name}</b></figcaption>
                <pre tabindex="0">{text}</pre>
            </figure>
        }
    });
    let streams = streams.collect_view();
    let is_silent = tables.is_empty() && streams.is_empty() && !has_failed;
    view! {
        {card}
        {tables}
        {streams}
        {is_silent.then(|| view! { <p class="hint">"It returned and printed nothing."</p> })}
    }
}
