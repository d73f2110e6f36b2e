//! The workers behind a server.

use crate::{Target, Toolchain, is_default};
use serde::{Deserialize, Serialize};

/// `GET /api/v1/workers`
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct WorkerList {
    /// In the order of their names. A server that runs its own jobs lists itself.
    pub workers: Vec<Worker>,
    /// Jobs go through NATS, and the server runs none itself.
    #[serde(default)]
    pub nats: bool,
    /// Why the server can reach no worker just now.
    #[serde(default, skip_serializing_if = "is_default")]
    pub problem: Option<String>,
}

/// What a worker says of itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Worker {
    /// New each time that it starts.
    pub id: String,
    /// Its host's name, unless it was given another.
    pub name: String,
    /// Any worker compiles for either target. Only a `gpu` one runs kernels on a card.
    pub target: Target,
    /// LLVM's name for its processor: `znver4`.
    pub cpu: String,
    /// How many cores it may use.
    pub cores: u32,
    /// The name of a `gpu` worker's card.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gpu: Option<String>,
    /// Its release of MLIR, as in a trace.
    pub toolchain: String,
    /// The `*-opt` programs that it offers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tools: Vec<Toolchain>,
    /// Its release of Lowerdeck.
    pub version: String,
    /// How many jobs it runs at once.
    pub slots: u32,
    /// How many it has now.
    pub busy: u32,
    /// How many it has finished.
    pub jobs: u64,
    pub state: WorkerState,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum WorkerState {
    #[default]
    Ready,
    /// It finishes its jobs, and takes no more.
    Leaving,
    /// Its release of Lowerdeck or of MLIR is not the server's, so it gets no jobs from it.
    Incompatible,
}
