//! The pipeline as a list of passes.

use crate::trace::Compiled;
use lowerdeck_api::{PassInfo, StepIndex, Trace};
use lowerdeck_listing::pipeline::{self, Pass};

/// What a pipeline of one's own starts as.
pub const FIRST_PIPELINE: &str = "--canonicalize --cse";
pub const PLAIN: &str = "plain";
/// The words that may end a pipeline, for the passes that the server then chooses.
pub const PLANNERS: [(&str, &str); 2] = [
    ("auto", "Last only: lower the rest, for speed"),
    (PLAIN, "Last only: lower the rest by the shortest way"),
];

/// Those that are written, or else those that ran. None while a pipeline that only the server can
/// read has not been read by it.
pub fn of(written: Option<&str>, compiled: Option<&Compiled>) -> Option<Vec<Pass>> {
    let plans = |pass: &Pass| PLANNERS.iter().any(|it| pass.name.eq_ignore_ascii_case(it.0));
    let written = written.and_then(pipeline::read).filter(|passes| !passes.iter().any(plans));
    written.or_else(|| pipeline::read(&Trace::pipeline_of(&compiled?.trace.passes)))
}

/// How many of `passes` have run by a step, with those between that are off.
pub fn done(passes: &[Pass], trace: &Trace, step: StepIndex) -> usize {
    let last = trace.steps.iter().take(step + 1).rev().find_map(|step| step.pass_index);
    let mut running = passes.iter().zip(1..).filter(|(pass, _)| !pass.off).map(|it| it.1);
    last.map_or(0, |last| running.nth(last).unwrap_or(passes.len()))
}

/// The key of the step that one of `passes` will make.
pub fn step_of(passes: &[Pass], index: usize) -> String {
    let name = &passes[index].name;
    let before = passes[..index].iter().filter(|it| !it.off && it.name == *name).count();
    if before == 0 { name.clone() } else { format!("{name}.{}", before + 1) }
}

/// Those that have every word of the query. A match in the name ranks above one elsewhere.
pub fn search(passes: &[PassInfo], query: &str) -> Vec<PassInfo> {
    let query = query.trim().trim_start_matches('-').to_lowercase();
    let has_all = |text: &str| query.split_whitespace().all(|word| text.contains(word));
    let rank = |PassInfo { name, summary, .. }: &PassInfo| {
        let anywhere = has_all(&format!("{name} {}", summary.to_lowercase()));
        [*name == query, name.starts_with(&query), has_all(name), anywhere]
            .iter()
            .position(|&it| it)
    };
    let ranked = passes.iter().filter_map(|pass| Some((rank(pass)?, pass)));
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|it| it.0);
    ranked.into_iter().map(|it| it.1.clone()).collect()
}
