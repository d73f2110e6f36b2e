//! A list of diagnostics.

use crate::controls::with_code;
use leptos::prelude::*;
use lowerdeck_api::{Diagnostic, Severity};
use lowerdeck_model::units;

const MAX_LISTED: usize = 100;

/// `parts` gives what leads to a diagnostic's place, and what stands under its message.
pub fn list(all: &[Diagnostic], parts: &dyn Fn(&Diagnostic) -> [AnyView; 2]) -> AnyView {
    let row = |diagnostic: &Diagnostic| {
        let severity = match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        let ([place, under], message) = (parts(diagnostic), with_code(diagnostic.message.trim()));
        let frames = Some(diagnostic.facts.backtrace.join("\n")).filter(|it| !it.is_empty());
        let backtrace = frames.map(|it| view! { <details open><summary>"Backtrace"</summary><pre tabindex="0">{it}</pre></details> });
        view! { <li class=severity><b>{severity}</b>{place}<div><p>{message}</p>{under}{backtrace}</div></li> }
    };
    let rows = all
        .iter()
        .filter(|it| !it.message.trim().is_empty())
        .take(MAX_LISTED)
        .map(row)
        .collect_view();
    let more = all.len().checked_sub(MAX_LISTED).filter(|&more| more > 0);
    let more = more.map(|more| view! { <li>{units::count(more, "more message")}</li> });
    view! { <ul class="problems">{rows}{more}</ul> }.into_any()
}
