//! The programs of a test that Lowerdeck stands in for: one that needs its own passes or dialects,
//! and `mlir-runner`.

use super::words::Words;
use crate::runner::Runner;
use itertools::Itertools;
use lowerdeck_api::{
    Diagnostic, Kind, Request, Rewrites, RunRequest, Severity, StepKind, Toolchain, Trace,
};
use lowerdeck_text::{
    lit::{FILE_NAME, Invoked, expectations},
    source::count_parts,
};

const MAX_PARTS: usize = 1000;

pub type Ended = Result<Invoked, Diagnostic>;

fn described(it: &Diagnostic) -> String {
    let severity = format!("{:?}", it.severity).to_lowercase();
    format!(
        "{FILE_NAME}:{}:{}: {severity}: {}\n",
        it.line.unwrap_or(1),
        it.column.unwrap_or(1),
        it.message
    )
}

/// As `mlir-opt` would with these flags, or `lowerdeck run`. `tested` is the request of the test.
pub async fn optimize<R: Runner>(
    mut words: Words,
    source: String,
    tested: &Request,
    runner: &R,
) -> Result<Ended, R::Error> {
    let verifies = words.switch("verify-diagnostics").is_some();
    let marker = words.switch("split-input-file").map(|it| (!it.is_empty()).then(|| it.to_owned()));
    let elem_type = words.take("elem-type").and_then(|it| it.parse().ok()).or(tested.elem_type);
    let own = words.take("pipeline");
    words.take("verify-diagnostics split-input-file no-run until print-after rewrites");
    let flags = words.flags.iter().map(|it| shlex::try_quote(it).unwrap_or_default());
    let pipeline = own.unwrap_or_else(|| format!("mlir-opt {}", flags.format(" ")));
    let request = Request {
        rewrites: tested.rewrites.clone().filter(|_| pipeline.contains(Rewrites::PASS)),
        split_marker: marker.clone().flatten(),
        pipeline: Some(pipeline),
        toolchain: Some(Toolchain::BUILTIN.into()),
        until: Some(StepKind::Mlir),
        allow_unregistered: tested.allow_unregistered,
        elem_type,
        ..Request::default()
    };
    let count = marker.as_ref().map_or(1, |it| count_parts(&source, it.as_deref()));
    if count > MAX_PARTS {
        return Ok(Err(Diagnostic::error(
            Kind::OverLimit,
            format!("A test has at most {MAX_PARTS} parts."),
        )));
    }
    let (mut texts, mut said) = (Vec::new(), Vec::new());
    for part in 1..=count {
        let (source, part) = (Some(source.clone()), marker.as_ref().map(|_| part));
        let trace = runner.probe(Request { source, part, ..request.clone() }).await?;
        let is_ours = |it: &&Diagnostic| {
            matches!(it.kind, Kind::UnknownPass | Kind::BadPipeline | Kind::Ignored)
        };
        if let Some(unfollowed) = trace.diagnostics.iter().find(is_ours) {
            return Ok(Err(unfollowed.clone()));
        }
        texts.push(
            last_text(&trace)
                .filter(|_| trace.first_error().is_none())
                .unwrap_or_default()
                .to_owned(),
        );
        said.extend(trace.diagnostics);
    }
    let has_crashed = said.iter().any(|it| it.kind == Kind::Crash);
    let said = if verifies { surprises(said, &source) } else { said };
    let has_failed = said.iter().any(Diagnostic::is_error);
    let (output, errors) = (texts.join("// -----\n").into(), said.iter().map(described).collect());
    Ok(Ok(Invoked { output, errors, has_failed, has_crashed }))
}

fn last_text(trace: &Trace) -> Option<&str> {
    trace.steps.last()?.text.as_deref()
}

/// The errors that the text does not expect, and what it expects in vain.
fn surprises(mut said: Vec<Diagnostic>, source: &str) -> Vec<Diagnostic> {
    let mut unmet = Vec::new();
    for wanted in expectations(source) {
        let meets = |it: &mut Diagnostic| {
            (it.line, it.severity) == (wanted.target, wanted.severity)
                && wanted.is_met_by(&it.message)
        };
        if said.extract_if(.., meets).count() == 0 {
            let message = format!("expected \"{}\" was not produced", wanted.text);
            unmet.push(Diagnostic {
                line: Some(wanted.line),
                ..Diagnostic::error(Kind::PassFailed, message)
            });
        }
    }
    said.retain(|it| it.severity == Severity::Error);
    said.iter_mut().for_each(|it| it.message.insert_str(0, "unexpected error: "));
    said.into_iter().chain(unmet).collect()
}

/// As `mlir-runner` would. A job has the runner's libraries, whichever the command names.
pub async fn run<R: Runner>(
    mut words: Words,
    source: String,
    runner: &R,
) -> Result<Ended, R::Error> {
    let entry = words.take("e").or(Some("main".into()));
    let prints_result = words.take("entry-point-result").is_none_or(|it| it != "void");
    let opt_level = (0..4).rfind(|level| words.take(&format!("O{level}")).is_some());
    words.take("shared-libs");
    if let Some(flag) = words.flags.first() {
        return Ok(Err(Diagnostic::error(
            Kind::Ignored,
            format!("`mlir-runner {flag}` cannot be followed here."),
        )));
    }
    let request = Request {
        source: Some(source),
        pipeline: Some(Trace::pipeline_of(&[])),
        opt_level,
        run: Some(RunRequest { entry, checks: Some(false), ..RunRequest::default() }),
        ..Request::default()
    };
    let trace = runner.probe(request).await?;
    let (failure, run) = (trace.first_error(), trace.run.clone().unwrap_or_default());
    let result = run
        .outputs
        .first()
        .filter(|_| prints_result)
        .and_then(|it| Some((it.dtype, it.elements().get(0)?)));
    let result = result.map(|(dtype, it)| match dtype.int_range() {
        Some(_) => format!("{it}\n"),
        None => scientific(it.as_complex().0) + "\n",
    });
    Ok(Ok(Invoked {
        output: (run.stdout + &result.unwrap_or_default()).into(),
        errors: run.stderr + &failure.map(described).unwrap_or_default(),
        has_failed: failure.is_some(),
        has_crashed: failure
            .is_some_and(|it| matches!(it.kind, Kind::Crash | Kind::AssertionFailed)),
    }))
}

/// C's `%e`, whose exponent has a sign and two digits.
fn scientific(number: f64) -> String {
    let text = format!("{number:.6e}");
    let parts =
        text.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?)));
    parts.map_or(text.to_lowercase(), |(digits, power)| format!("{digits}e{power:+03}"))
}
