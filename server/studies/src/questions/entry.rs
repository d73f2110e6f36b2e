//! The function that a question calls.

use super::attempt::{finished_plainly, spelled_out};
use crate::{
    obstacle::{Obstacle, StudyError},
    runner::Runner,
};
use lowerdeck_api::{Function, Request, StepKind, Trace};

/// `trace` is that of `request`. A tool's functions are known only once it has handed over.
pub async fn entry_of<R: Runner>(
    request: &Request,
    trace: &Trace,
    runner: &R,
) -> Result<Function, StudyError<R::Error>> {
    let handed;
    let trace =
        match trace.tool.is_some() && trace.functions.is_empty() && trace.first_error().is_none() {
            false => trace,
            true => {
                let whole = finished_plainly(&spelled_out(request), &trace.passes);
                let unrun = Request { run: None, until: Some(StepKind::Mlir), ..whole };
                handed = runner.probe(unrun).await.map_err(StudyError::Runner)?;
                &handed
            }
        };
    let named = request.run.as_ref().and_then(|run| run.entry.as_deref());
    let lack = || match named {
        _ if trace.first_error().is_some() => Obstacle::Failed(Box::new(trace.clone())),
        Some(name) => Obstacle::NoSuchEntry { name: name.into() },
        None => Obstacle::NoEntry,
    };
    Ok(trace.called(named).ok_or_else(lack)?.clone())
}
