//! What the server found to differ from a link, each with the texts that show it.

use lowerdeck_api::{
    Language, Run, Step, StepIndex, Trace,
    agreement::{Agreement, Change, ChangeKind, Changes, Subject, Verdict},
};
use lowerdeck_listing::Syntax;
use lowerdeck_model::trace::steps;
use std::sync::Arc;

const THEN_TO_NOW: &str = "From the link to today";

#[derive(Clone, PartialEq)]
pub struct Finding {
    pub text: String,
    /// What its diff shows.
    pub caption: &'static str,
    /// As it was, and as it is.
    pub texts: Option<([Arc<str>; 2], Syntax)>,
}

/// Both traces must have their steps' texts.
pub fn findings(language: Language, traces: [&Trace; 2], found: &Changes) -> Vec<Finding> {
    let runs = traces[0].run.as_ref().zip(traces[1].run.as_ref());
    let runs = found.agreement.as_ref().zip(runs).map(|(it, runs)| of_runs(it, runs.into()));
    let changes = found.changes.iter().map(|change| of_change(language, traces, change));
    runs.into_iter().flatten().chain(changes).collect()
}

fn plain(text: &str) -> Finding {
    Finding { text: text.into(), caption: "", texts: None }
}

fn of_texts(text: &str, texts: [Arc<str>; 2], syntax: Syntax) -> Finding {
    Finding { text: text.into(), caption: THEN_TO_NOW, texts: Some((texts, syntax)) }
}

fn of_runs(agreement: &Agreement, runs: [&Run; 2]) -> Vec<Finding> {
    let differing = agreement.findings.iter().filter(|it| it.verdict >= Verdict::Different);
    let printed =
        |text, of: fn(&Run) -> &str| of_texts(text, runs.map(|it| of(it).into()), Syntax::Mlir);
    let shown = differing.map(|finding| match finding.subject {
        Subject::Stdout => printed("stdout differs", |run| &run.stdout),
        Subject::Stderr => printed("stderr differs", |run| &run.stderr),
        _ => plain(agreement.summary.trim_end_matches('.')),
    });
    let mut shown: Vec<_> = shown.collect();
    shown.dedup();
    shown
}

fn of_change(language: Language, [then, now]: [&Trace; 2], change: &Change) -> Finding {
    let text = |step: &Step| step.text.clone().unwrap_or_default();
    let own_change = |caption, steps: &[Step], at: StepIndex| {
        let texts = match steps.get(at.saturating_sub(1)..=at) {
            Some([before, step]) if step.changed => {
                Some(([text(before), text(step)], steps::syntax(step)))
            }
            _ => None,
        };
        Finding { text: change.text.clone(), caption, texts }
    };
    match (change.kind, change.steps) {
        (ChangeKind::Diagnostics, _) => {
            let said = [then, now].map(|trace| {
                trace.diagnostics.iter().flat_map(|it| [&it.message, "\n"]).collect::<String>()
            });
            of_texts(&change.text, said.map(Arc::from), Syntax::Mlir)
        }
        (_, [Some(was), Some(is)]) => {
            let (was, is) = (&then.steps[was], &now.steps[is]);
            of_texts(&change.text, [text(was), text(is)], steps::syntax_in(language, is))
        }
        (_, [Some(was), None]) => own_change("What it did then", &then.steps, was),
        (_, [None, Some(is)]) => own_change("What it does today", &now.steps, is),
        (_, [None, None]) => plain(&change.text),
    }
}
