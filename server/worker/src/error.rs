//! Why a request gets no trace at all.

use lowerdeck_api::Diagnostic;
use std::io;

#[derive(Debug, thiserror::Error)]
pub enum PoolError {
    #[error("{0}")]
    Malformed(String),
    #[error("the queue is full; try again in a moment")]
    Busy,
    #[error(
        "jobs cannot be sandboxed here: {0}. Submitted IR is native code; to run it unconfined, \
         pass --unsafe-no-sandbox"
    )]
    NoSandbox(String),
    #[error("cannot start a job process: {0}")]
    Process(#[from] io::Error),
    #[error(
        "there is no worker for this job; start one with `lowerdeck worker --nats URL`, of the \
         same release as the server"
    )]
    NoWorker,
    #[error("there is no GPU worker")]
    NoCard,
    #[error("{}", .0.message)]
    NoTool(Box<Diagnostic>),
    #[error("no worker can be reached, as the server has lost its connection to NATS")]
    NoNats,
    #[error(
        "NATS does not take the job into its queue ({0}). It needs JetStream, `nats-server --jetstream`, and in a cluster most of its nodes"
    )]
    NoQueue(String),
    #[error(
        "{MAX_LOSSES} workers in turn were lost while they had this job. It may be what ends them, \
         so it is not tried again; their logs may say more"
    )]
    Lost,
}

impl PoolError {
    pub(crate) fn malformed(error: Diagnostic) -> Self {
        Self::Malformed(error.message)
    }

    pub(crate) fn out_of_order() -> Self {
        io::Error::other("a worker and its server do not understand each other").into()
    }
}

/// How many workers one job may lose. It may be what ends them.
pub const MAX_LOSSES: u32 = 3;
