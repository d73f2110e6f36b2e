//! `GET /api/v1/examples/{record}/{n}`

use super::{ApiError, App, lookups::not_found};
use axum::{
    Json,
    extract::{Path, State},
};
use lowerdeck_api::{
    Request, StepKind,
    browser::{Example, Kind, RecordPage},
};
use lowerdeck_index::examples::Program;
use std::sync::Arc;

/// Each try settles the type of one value.
const MAX_TRIES: usize = 40;

pub async fn completed(
    State(app): State<App>,
    Path((name, number)): Path<(String, String)>,
) -> Result<Json<Example>, ApiError> {
    let example = app.browser.ask(move |index| {
        let RecordPage { examples, kind, .. } = index.page(Kind::Op, &name).unwrap_or_default();
        let example = number.parse().ok().and_then(|number| examples.into_iter().nth(number));
        example
            .map(|it| (it.text, kind))
            .ok_or_else(|| not_found(format!("`{name}` has no example {number}")))
    });
    let (text, kind) = example.await??;
    let mut program = Program::new(&text, kind);
    for _ in 0..MAX_TRIES {
        let request = Request {
            source: Some(program.source()),
            pipeline: Some(String::new()),
            until: Some(StepKind::Mlir),
            ..Request::default()
        };
        let trace = app.pool.admit(Arc::new(request))?.execute(&mut |_| ()).await?;
        let error = trace.diagnostics.iter().find(|diagnostic| diagnostic.is_error());
        if !error.is_some_and(|error| program.correct(error)) {
            break;
        }
    }
    Ok(Json(Example { text, source: program.source() }))
}
