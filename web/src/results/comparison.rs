//! How two runs agree, and where the time of two traces went.

use crate::controls::unloaded;
use leptos::prelude::*;
use lowerdeck_api::{
    PassTimes, Times,
    agreement::{Agreement, Verdict},
};
use lowerdeck_model::units;

/// The server's answer on two runs, and their speeds.
pub fn verdict(agreement: Result<Agreement, String>, speed: String) -> AnyView {
    let Agreement { verdict, summary, findings } = match agreement {
        Ok(agreement) => agreement,
        Err(cause) => return unloaded(format!("The outputs were not compared: {cause}")),
    };
    let speed = (!speed.is_empty()).then(|| format!(" {speed}"));
    let findings = findings.into_iter().map(|finding| view! { <li>{finding.text}</li> });
    view! {
        <div class="verdict">
            <p><b class=tone(verdict)>{summary}</b>{speed}</p>
            <ul>{findings.collect_view()}</ul>
        </div>
    }
    .into_any()
}

/// The class of a verdict's words.
pub fn tone(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Same | Verdict::Close => "good",
        Verdict::Unknown | Verdict::OtherInputs => "",
        Verdict::Different => "fault",
    }
}

pub fn times(answer: Result<Times, String>) -> AnyView {
    let Times { passes, total_micros, .. } = match answer {
        Ok(times) => times,
        Err(cause) => return unloaded(format!("The passes' times were not compared: {cause}")),
    };
    let slowest = passes.iter().flat_map(|pass| pass.micros).flatten().max().unwrap_or(0).max(1);
    let [a, b] = total_micros.map(units::micros);
    let caption = format!("Time per pass: A {a}, B {b} in all");
    let cell = move |micros: Option<u64>| {
        let share = format!("{:.1}%", 100.0 * micros.unwrap_or(0) as f64 / slowest as f64);
        view! { <td><span class="bar" style:width=share />{micros.map(units::micros)}</td> }
    };
    let rows = passes.into_iter().map(|PassTimes { name, micros }| {
        view! { <tr><th scope="row">{name}</th>{micros.map(cell).collect_view()}</tr> }
    });
    view! {
        <details>
            <summary>{caption}</summary>
            <table aria-label="Time per pass">
                <thead><tr><th /><th scope="col">"A"</th><th scope="col">"B"</th></tr></thead>
                <tbody>{rows.collect_view()}</tbody>
            </table>
        </details>
    }
    .into_any()
}
