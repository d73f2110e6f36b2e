//! `POST /api/v1/ods`

use super::{TOOLCHAIN, internal, reader};
use crate::http::{ApiError, App};
use axum::{
    Json,
    body::{Body, to_bytes},
    extract::State,
    http::StatusCode,
};
use futures_util::{StreamExt, stream};
use lowerdeck_api::browser::{OdsRequest, OdsResult};
use lowerdeck_index::{Draft, Entry, Generation, Index};
use lowerdeck_worker::{Limits, tool::Tool};
use std::{io, path::Path};
use tokio::{
    sync::{OnceCell, Semaphore},
    time::Instant,
};

/// How many requests may wait for a turn.
const QUEUE: usize = 32;

pub struct Playground {
    limits: Limits,
    admissions: Semaphore,
    turns: Semaphore,
    tblgen: OnceCell<Tool>,
}

pub async fn generate(State(app): State<App>, body: Body) -> Result<Json<OdsResult>, ApiError> {
    Ok(Json(ods_result(&app, source_in(body).await?).await?))
}

pub async fn ods_result(app: &App, source: String) -> Result<OdsResult, ApiError> {
    let (index, playground) = (app.browser.index().await?, &app.browser.playground);
    let _place = playground.admissions.try_acquire().map_err(|_| {
        ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "the queue is full; try again in a moment")
    })?;
    let _turn = playground.turns.acquire().await.map_err(internal)?;
    let folder = tempfile::tempdir().map_err(internal)?;
    let draft = folder.path().canonicalize().and_then(|folder| index.draft(source, &folder));
    let mut draft = draft.map_err(internal)?;
    let (entries, outputs) = playground.run(&index, &mut draft).await.map_err(|error| {
        let message = format!("cannot run {TOOLCHAIN}/bin/mlir-tblgen: {error}");
        ApiError::new(StatusCode::SERVICE_UNAVAILABLE, message)
    })?;
    app.browser.ask(move |index| Ok(index.ods_result(draft, &entries, outputs))).await
}

async fn source_in(body: Body) -> Result<String, ApiError> {
    let too_large = || {
        let limit = OdsRequest::MAX_BYTES >> 10;
        let message = format!("the text is over the size limit of {limit} KiB");
        ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    // JSON takes up to six bytes for one.
    let body = to_bytes(body, 7 * OdsRequest::MAX_BYTES).await.map_err(|_| too_large())?;
    let request: OdsRequest = serde_json::from_str(&encoding_rs::UTF_8.decode(&body).0)
        .map_err(|error| ApiError::new(StatusCode::BAD_REQUEST, error))?;
    Some(request.source).filter(|it| it.len() <= OdsRequest::MAX_BYTES).ok_or_else(too_large)
}

impl Playground {
    pub fn new(limits: Limits) -> Self {
        let turns = std::thread::available_parallelism().map_or(1, usize::from).max(2);
        let (admissions, turns) = (Semaphore::new(turns + QUEUE), Semaphore::new(turns));
        Self { limits, admissions, turns, tblgen: OnceCell::new() }
    }

    /// Our own reader goes first: it can open nothing but TableGen, not even a library, so a text
    /// that passes it includes nothing else. It also says which generators have work to do.
    async fn run(
        &self,
        index: &Index,
        draft: &mut Draft,
    ) -> io::Result<(Vec<Entry>, Vec<(Generation, Vec<u8>)>)> {
        if draft.has_errors() {
            return Ok(Default::default());
        }
        let (deadline, reading) = (Instant::now() + self.limits.time, draft.reading.clone());
        let (entries, output) = reader::read(&reading, &self.limits).await?;
        draft.hear(&output.stderr, output.failure.map(|it| it.to_string()));
        let entries = entries.unwrap_or_default();

        let program = Path::new(TOOLCHAIN).join("bin/mlir-tblgen");
        let tblgen = self.tblgen.get_or_try_init(|| Tool::find(program)).await?;
        let reading = &reading;
        let runs = stream::iter(index.generations(draft, &entries)).map(|generation| async move {
            let output =
                tblgen.run(&generation.arguments, reading.readable().collect(), &self.limits).await;
            (generation, output)
        });
        let (mut runs, mut outputs, mut bytes) = (runs.buffered(2), Vec::new(), 0);
        // The limits on time and output hold for all the runs together.
        let over = loop {
            let Ok(next) = tokio::time::timeout_at(deadline, runs.next()).await else {
                break Some(format!("ran past the time limit of {:?}", self.limits.time));
            };
            let Some((generation, output)) = next else { break None };
            let output = output?;
            bytes += output.stdout.len() as u64;
            if bytes > self.limits.output {
                let limit = self.limits.output >> 20;
                break Some(format!("printed more than the output limit of {limit} MiB"));
            }
            outputs.extend(output.failure.is_none().then_some((generation, output.stdout)));
            draft.hear(&output.stderr, output.failure.map(|it| it.to_string()));
        };
        draft.hear("", over);
        Ok((entries, outputs))
    }
}
