//! Why the browser has no answer.

use lowerdeck_index::ShardError;
use lowerdeck_worker::tool::TOOLCHAIN;
use std::{io, path::PathBuf, process::ExitStatus, sync::Arc};
use tokio::task::JoinError;

#[derive(Debug, thiserror::Error)]
pub enum BrowserError {
    #[error("the index is still being built")]
    Building,
    #[error("cannot build the index: {0}")]
    NoIndex(Arc<BuildError>),
    #[error("the queue is full; try again in a moment")]
    Busy,
    #[error("cannot run {TOOLCHAIN}/bin/mlir-tblgen: {0}")]
    NoTblgen(io::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Panicked(#[from] JoinError),
}

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("cannot write to {folder}: {cause}")]
    Unpacking { folder: PathBuf, cause: io::Error },
    #[error("its builder failed ({0}); the server's log has the cause")]
    Builder(ExitStatus),
    #[error(transparent)]
    Shard(#[from] ShardError),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Panicked(#[from] JoinError),
}
