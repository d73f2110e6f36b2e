//! Runs TableGen on a text of the ODS playground.

use super::{error::BrowserError, reader};
use futures_util::{StreamExt, stream};
use lowerdeck_api::browser::OdsResult;
use lowerdeck_index::{Draft, Entry, Generation, Index};
use lowerdeck_worker::{
    Limits,
    tool::{TOOLCHAIN, Tool},
};
use std::{io, path::Path, sync::Arc};
use tokio::{
    sync::{OnceCell, Semaphore},
    task::spawn_blocking,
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

impl Playground {
    pub fn new(limits: Limits) -> Self {
        let turns = std::thread::available_parallelism().map_or(1, usize::from).max(2);
        let (admissions, turns) = (Semaphore::new(turns + QUEUE), Semaphore::new(turns));
        Self { limits, admissions, turns, tblgen: OnceCell::new() }
    }

    pub async fn generate(
        &self,
        index: Arc<Index>,
        source: String,
    ) -> Result<OdsResult, BrowserError> {
        let _place = self.admissions.try_acquire().map_err(|_| BrowserError::Busy)?;
        let _turn = self.turns.acquire().await;
        let folder = tempfile::tempdir()?;
        let mut draft = index.draft(source, &folder.path().canonicalize()?)?;
        let (entries, outputs) =
            self.run(&index, &mut draft).await.map_err(BrowserError::NoTblgen)?;
        Ok(spawn_blocking(move || index.ods_result(draft, &entries, outputs)).await?)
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
