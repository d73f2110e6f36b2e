//! A reduced failure, as the Markdown of a bug report.

use super::opt_command::opt_command;
use lowerdeck_api::{PassList, Request, Trace, question::Reduction};
use lowerdeck_text::pipeline::Mode;

/// With more marks than the text has in a row, so that it stays text.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// `trace` is that of the reduced request.
pub fn bug_report(reduction: &Reduction, trace: &Trace, registry: &PassList) -> String {
    let Reduction { request, failure, bisection, .. } = reduction;
    let version = format!("{}, in Lowerdeck {}", trace.made_by(), env!("CARGO_PKG_VERSION"));
    let mut parts = vec![format!("### Version\n\n{version}\n")];
    parts.push(format!("### Command\n\n{}", fenced("sh", &commands(reduction, trace, registry))));
    parts.push(format!(
        "### Input\n\n{}",
        fenced("mlir", request.source.as_deref().unwrap_or_default())
    ));
    parts.extend(
        request.rewrites.iter().map(|it| format!("### Rewrites\n\n{}", fenced("", &it.text))),
    );
    let findings = bisection.iter().flat_map(|it| {
        let each = it.agreement.iter().flat_map(|it| &it.findings).map(|it| &it.text);
        [&it.summary].into_iter().chain(each)
    });
    let said = itertools::join(failure.iter().map(|it| &it.message).chain(findings), "\n");
    parts.push(format!("### What happens\n\n{}", fenced("text", &said)));
    parts.extend(
        bisection
            .iter()
            .map(|it| format!("### What the pass does\n\n{}", fenced("diff", &it.diff))),
    );
    let frames = failure.iter().flat_map(|it| &it.facts.backtrace).enumerate();
    let frames: String = frames.map(|(at, it)| format!("#{at} {it}\n")).collect();
    parts.extend(
        (!frames.is_empty()).then(|| format!("### Backtrace\n\n{}", fenced("text", &frames))),
    );
    parts.join("\n")
}

/// `mlir-opt`'s, if it has the passes, and ours if the program has to run or it does not.
fn commands(reduction: &Reduction, trace: &Trace, registry: &PassList) -> String {
    let request @ Request { pipeline, run, rewrites, toolchain, .. } = &reduction.request;
    let is_finished_by_us =
        pipeline.as_ref().is_none_or(|it| it.contains(&Mode::Plain.to_string()));
    let count = if is_finished_by_us { reduction.passes[1] } else { usize::MAX };
    let given =
        Trace { passes: trace.passes.iter().take(count).cloned().collect(), ..trace.clone() };
    let theirs = opt_command(request, &given, registry);
    let has_own = registry
        .passes
        .iter()
        .any(|it| it.own && given.passes.iter().any(|of| of.contains(&it.name)));
    let inputs = run.as_ref().and_then(|it| serde_json::to_string(&it.inputs).ok());
    let flags = [
        pipeline.as_deref().map(|it| format!("-p {}", quoted(it))),
        toolchain.as_ref().map(|it| format!("--toolchain {it}")),
        rewrites.as_ref().map(|it| format!("--rewrites rewrites.{}", it.language.extension())),
        request.allow_unregistered.then(|| "--allow-unregistered".into()),
        request.fast_math.then(|| "--fast-math".into()),
        run.as_ref().and_then(|it| it.entry.as_deref()).map(|it| format!("--entry {}", quoted(it))),
        inputs.map(|it| format!("--inputs {}", quoted(&it))),
    ];
    let verb = if reduction.bisection.is_some() { "bisect" } else { "run" };
    let ours =
        format!("lowerdeck {verb} input.mlir {}", itertools::join(flags.iter().flatten(), " "));
    let is_in_a_pass = reduction
        .failure
        .as_ref()
        .is_some_and(|it| it.facts.pass.as_ref().is_none_or(|it| trace.pipeline.contains(it)));
    let is_enough = !has_own && run.is_none() && is_in_a_pass;
    let all = [(!has_own).then_some(theirs.text), (!is_enough).then_some(ours)];
    itertools::join(all.iter().flatten(), "\n")
}
