//! Shrinks a source and a pipeline for as long as they fail in the same way.

mod cuts;
mod functions;
mod search;
mod symptom;

use super::{
    attempt::{self, Attempt, with_passes},
    bisect::bisect,
    conclusion::{Conclusion, OnHeadway},
};
use crate::{
    obstacle::{Obstacle, StudyError},
    runner::Runner,
    units::counted,
};
use lowerdeck_api::{
    Language, PrintOptions, Request, StepKind, Trace,
    agreement::Tolerance,
    question::{Headway, Reduction},
};
use lowerdeck_text::{generic::Module, source::cleaned};
use search::Search;
use symptom::Symptom;

/// The answer's `report` is left for the caller, which knows how to write a command.
pub async fn reduce<R: Runner>(
    request: &Request,
    tolerance: Tolerance,
    runner: &R,
    tell: OnHeadway<'_>,
) -> Result<Conclusion<Reduction>, StudyError<R::Error>> {
    tell(Headway { done: 0, planned: 1, doing: "the failure".into() });
    let given = Attempt::new(attempt::unrun(request), runner).await.map_err(StudyError::Runner)?;
    let (symptom, request, passes) =
        Symptom::find(request, &given.trace, tolerance, runner, tell).await?;
    let source = given.trace.steps.first().and_then(|it| it.text.as_deref()).unwrap_or_default();
    let reduced = shrink(Search::new(symptom, request, source, runner, tell), passes);
    let (search, passes) = reduced.await.map_err(StudyError::Runner)?;

    let request = search.request_as_it_fails();
    let is_of_answer = search.symptom.is_of_answer();
    let (failure, bisection, trace) = match is_of_answer {
        true => {
            let Conclusion { answer, mut shown } =
                bisect(&request, tolerance, false, runner, &|_| ()).await?;
            (None, Some(answer), shown.swap_remove(0).1)
        }
        false => {
            let trace = runner.probe(request.clone()).await.map_err(StudyError::Runner)?;
            (Some(trace.first_error().cloned().ok_or(Obstacle::Elusive)?), None, trace)
        }
    };
    let lines = [source, &search.source].map(|it| it.lines().count());
    let passes = [given.trace.passes.len(), passes.len()];
    let [before, after] = [0, 1].map(|at| {
        format!(
            "{} and {} pass{}",
            counted(lines[at] as u64, "line"),
            passes[at],
            if passes[at] == 1 { "" } else { "es" }
        )
    });
    let (tries, complete) = (search.tries, !search.is_late());
    let hurry = if complete { "" } else { " Time ran out: reduce the result again to go on." };
    let summary = format!("From {before} to {after}, with the same failure.{hurry}");
    let report = String::new();
    let answer = Reduction {
        summary,
        request: request.clone(),
        lines,
        passes,
        failure,
        bisection,
        tries,
        complete,
        report,
    };
    Ok(Conclusion { answer, shown: vec![(request, trace)] })
}

/// The source comes first, so that it also fails under the pipeline as it was given.
async fn shrink<R: Runner>(
    mut search: Search<'_, R>,
    passes: Vec<String>,
) -> Result<(Search<'_, R>, Vec<String>), R::Error> {
    let original = search.request.clone();
    let generic = printed(&original, true, search.runner).await?;
    let module = generic.as_ref().and_then(|(text, _)| Module::read(text));
    if let Some((_, trace)) = &generic {
        search.request = as_printed(&original, trace);
    }
    match module {
        Some(module) if search.accepts(&module.to_string()).await? => {
            search.shrink_module(module).await?;
            if let Some((text, _)) =
                printed(&search.with(&search.source), false, search.runner).await?
            {
                _ = search.accepts(&without_wrapper(&text)).await? || search.accepts(&text).await?;
            }
        }
        // It does not parse, or does not survive being printed.
        _ => {
            search.request = original;
            search
                .shrink_lines(cleaned(&search.source).lines().map(String::from).collect())
                .await?;
        }
    }
    let passes = search.shrink_passes(passes).await?;
    Ok((search, passes))
}

/// The source as MLIR prints it, whole, if it parses.
async fn printed<R: Runner>(
    request: &Request,
    generic: bool,
    runner: &R,
) -> Result<Option<(String, Trace)>, R::Error> {
    let print = PrintOptions { generic, locations: false, elide: Some(i32::MAX as usize) };
    let (until, run) = (Some(StepKind::Mlir), None);
    let trace = runner.probe(Request { print, until, run, ..with_passes(request, &[]) }).await?;
    let text = trace.steps.last().and_then(|it| it.text.as_deref()).map(String::from);
    Ok(text.filter(|_| trace.first_error().is_none()).map(|it| (it, trace)))
}

/// A template, a part or a graph is plain MLIR from then on. What has told which tool it needs may go.
fn as_printed(request: &Request, trace: &Trace) -> Request {
    let (kernel, elem_type, output_type, part, split_marker) = Default::default();
    let toolchain = trace.tool.as_ref().map(|it| it.name.clone());
    let language = Language::Mlir;
    Request {
        kernel,
        elem_type,
        output_type,
        part,
        split_marker,
        toolchain,
        language,
        ..request.clone()
    }
}

/// The parser puts a module round whatever lacks one.
fn without_wrapper(text: &str) -> String {
    let has_one = text.lines().any(|it| it == "module {");
    let lines = text.lines().filter(|it| !(has_one && matches!(*it, "module {" | "}")));
    let lines = lines.map(|it| it.strip_prefix("  ").filter(|_| has_one).unwrap_or(it));
    itertools::join(lines, "\n").trim_end().to_owned() + "\n"
}
