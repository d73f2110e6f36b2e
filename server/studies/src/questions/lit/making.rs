//! Writes the lit test of one step: the IR before it, its pass, and checks of what it gives.

use super::session::judge;
use crate::{
    obstacle::{Obstacle, StudyError},
    questions::attempt,
    runner::Invoker,
};
use lowerdeck_api::{
    PrintOptions, Request, Rewrites, StepIndex, StepKind, Toolchain, Trace,
    question::{MadeTest, TestVerdict},
};
use lowerdeck_text::lit::checks_for;

const MAX_LINES: usize = 5000;

/// For upstream's `mlir-opt` if that passes it, and else for `lowerdeck run`.
pub async fn make_test<R: Invoker>(
    request: &Request,
    step: StepIndex,
    runner: &R,
) -> Result<MadeTest, StudyError<R::Error>> {
    let request = Request {
        print: PrintOptions::default(),
        ..attempt::spelled_out(&attempt::unrun(request))
    };
    let trace = runner.probe(request.clone()).await.map_err(StudyError::Runner)?;
    let is_whole =
        |it: &&lowerdeck_api::Step| it.kind == StepKind::Mlir && !it.is_inside_a_script();
    let made = trace.steps.get(step).filter(is_whole).ok_or(Obstacle::NoStepToTest)?;
    if made.lines > MAX_LINES {
        return Err(Obstacle::TooLongToTest { most: MAX_LINES }.into());
    }
    let pass = made.entry.as_ref().or(made.pass_index.and_then(|at| trace.passes.get(at)));
    let passes: Vec<_> =
        pass.filter(|it| *it != Toolchain::HAND_OVER).cloned().into_iter().collect();
    // With no pass, it is a test that the text comes back as it went in.
    let before =
        trace.steps[..step].iter().rfind(is_whole).filter(|_| !passes.is_empty()).unwrap_or(made);
    let [input, output] =
        [before, made].map(|it| it.text.as_deref().unwrap_or_default().trim_end());

    let pipeline = Trace::pipeline_of(&passes);
    let pipeline = format!("'{}'", pipeline.replace('\'', r"'\''"));
    let loose = if request.allow_unregistered { " --allow-unregistered-dialect" } else { "" };
    let rewrites = request.rewrites.as_ref().filter(|_| passes == [Rewrites::PASS]);
    let rewrites =
        rewrites.map(|it| format!(" --rewrites %S/rewrites.{}", it.language.extension()));
    let tool = made.toolchain.as_deref().unwrap_or("mlir");
    let commands = [
        format!("{tool}-opt %s{loose} --pass-pipeline={pipeline}"),
        format!(
            "lowerdeck run %s{loose}{} --until mlir --print-after last -p {pipeline}",
            rewrites.unwrap_or_default()
        ),
    ];
    let (checks, mut why) = (checks_for(output), String::new());
    for command in commands {
        let text = format!("// RUN: {command} | FileCheck %s\n\n{checks}\n{input}\n");
        let (source, kernel, elem_type, toolchain) =
            (Some(text.clone()), None, None, made.toolchain.clone());
        let tested = Request { source, kernel, elem_type, toolchain, ..request.clone() };
        let report = judge(&tested, false, runner, &|_| ()).await.map_err(StudyError::Runner)?;
        if report.verdict == TestVerdict::Passed {
            return Ok(MadeTest { text });
        }
        why = report.commands.into_iter().map(|it| it.said).collect();
    }
    Err(Obstacle::Untestable { why }.into())
}
