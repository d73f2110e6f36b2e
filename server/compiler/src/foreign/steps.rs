//! Shows what a tool did, a step for each pass.

use super::visit::{Printed, ToolPass, Visit, as_log};
use crate::{
    Event, Stop,
    report::{Reporter, timed_step},
};
use lowerdeck_api::{Diagnostic, Kind, Severity, Step, StepKind};
use lowerdeck_text::{
    backtrace,
    frameworks::aten_ops,
    log::{self, Item},
    prose::{self, Said},
    tool, words,
};
use std::{collections::BTreeMap, sync::Arc};

/// How much of what a tool wrote last goes into the message, if it gave no error.
const LAST_LINES: usize = 12;

/// Gives the dialects of the last step.
pub fn show(visit: &Visit, reporter: &mut Reporter<'_>) -> Result<BTreeMap<String, usize>, Stop> {
    reporter.send(Event::Tool(visit.toolchain.clone()));
    if visit.parsed.failure.is_some() {
        return Err(blame(visit, &visit.parsed, Kind::Syntax, None, reporter));
    }
    reporter.send(Event::Passes(visit.entries.clone()));
    let mut times = tool::times(&visit.dumped.stderr);
    let (mut next, mut class, mut failed, mut dialects) = (0, None, None, BTreeMap::new());
    let mut last_text = Arc::<str>::default();
    log::read(&as_log(&visit.parsed, &visit.dumped), &mut |item| match item {
        Item::Pass { class: name, has_failed } => class = (!has_failed).then_some(name),
        Item::Step(step) if class.is_none() => failed = failed.take().or(Some(step.name)),
        Item::Step(step) if failed.is_none() => {
            let took =
                class.as_ref().and_then(|it| times.get_mut(it)?.pop_front()).unwrap_or_default();
            let mut made = timed_step(
                &step.name,
                "Parse and verify, and print the module back",
                StepKind::Mlir,
                took,
            );
            if !dialects.is_empty() {
                // A pass may run others of its own, which are not among those expected.
                let rest = &visit.passes[next..];
                let reach = rest.iter().take_while(|it| it.is_nested).count() + 1;
                let found = rest.iter().take(reach).position(|it| it.name == step.name);
                let pass = rest.get(found.unwrap_or(0)).or(visit.passes.last());
                made.pass_index = pass.map(|it| it.entry);
                made.summary =
                    pass.filter(|_| found.is_some()).map_or(step.summary, |it| it.summary.clone());
                next += found.map_or(0, |at| at + 1);
                let pending =
                    visit.passes[next..].iter().filter(|it| Some(it.entry) == made.pass_index);
                made.pending = pending.map(|it| it.text.clone()).collect();
                let is_part =
                    |it: &&ToolPass| found.is_some() && visit.entries[it.entry] != it.text;
                made.entry = pass.filter(is_part).map(|it| it.text.clone());
            }
            dialects = step.dialects;
            let toolchain = Some(visit.toolchain.name.clone());
            let made = Step { toolchain, ops: step.ops, dialects: dialects.clone(), ..made };
            last_text = step.text.clone().unwrap_or(std::mem::take(&mut last_text));
            match step.text {
                Some(text) => reporter.step(made, text.to_string()),
                None => reporter.repeat_step(made),
            }
        }
        Item::Step(_) | Item::Diagnostic(_) => {}
    });
    if visit.dumped.failure.is_some() {
        let pass = failed.or_else(|| Some(visit.passes.get(next)?.name.clone()));
        // That pass names only the first thing that it trips over, which is seldom the cause.
        let left = aten_ops(&last_text);
        if pass.as_deref() == Some("torch-finalizing-backend-type-conversion") && !left.is_empty() {
            let names = words::list(left.iter().map(|it| format!("`{it}`")), "and");
            let message = format!(
                "`{}` cannot lower {names} as used here. Export with a decomposition of each.",
                visit.toolchain.name
            );
            return Err(Diagnostic::error(Kind::NotLowered, message).of_op(left[0]).into());
        }
        return Err(blame(visit, &visit.dumped, Kind::PassFailed, pass, reporter));
    }
    tell(&visit.dumped, Kind::Remark, None, reporter);
    Ok(dialects)
}

fn tell(run: &Printed, kind: Kind, pass: Option<&str>, reporter: &mut Reporter<'_>) {
    let all = tool::diagnostics(&run.stderr);
    for said in all.filter(|it| prose::read(&it.message) != Some(Said::CurrentOperation)) {
        let offset = said.place.and_then(|(line, column)| reporter.source.offset(line, column));
        let position = offset.map(|it| reporter.source.position(it));
        // A tool that ends well has not failed, whatever it calls its words.
        let diagnostic = match (said.severity, pass) {
            (Severity::Error, _) if run.failure.is_none() => {
                Diagnostic::warning(kind, said.message)
            }
            (Severity::Error, Some(pass)) => {
                Diagnostic::error(kind, format!("`{pass}` failed: {}", said.message)).of_pass(pass)
            }
            (Severity::Error, None) => Diagnostic::error(kind, said.message),
            (severity, _) => Diagnostic::new(severity, Kind::Remark, said.message),
        };
        reporter.report(diagnostic.at(position));
    }
}

/// Reports why a run failed.
pub fn blame(
    visit: &Visit,
    run: &Printed,
    kind: Kind,
    pass: Option<String>,
    reporter: &mut Reporter<'_>,
) -> Stop {
    tell(run, kind, pass.as_deref(), reporter);
    let ending =
        run.failure.clone().filter(|it| it.kind != Kind::PassFailed || !reporter.has_errors());
    if let Some(ending) = ending {
        let place = pass.as_ref().map(|it| format!(" in `{it}`")).unwrap_or_default();
        let (backtrace, rest) = backtrace::split(&run.stderr);
        let said: Vec<_> = tool::last_words(&rest).take(LAST_LINES).collect();
        let message = format!(
            "The toolchain `{}` {}{place}.\n{}",
            visit.toolchain.name,
            ending.message,
            said.join("\n")
        );
        reporter.report(
            Diagnostic { message: message.trim_end().into(), ..ending }
                .with_facts(|it| (it.pass, it.backtrace) = (pass, backtrace)),
        );
    }
    Stop::Reported
}
