//! What one job may use.

use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// Wall time, to compile and to run.
    pub time: Duration,
    /// Bytes of address space, on top of what the toolchain takes.
    pub memory: u64,
    /// Bytes printed to each of stdout and stderr.
    pub output: u64,
    /// Bytes of text in all the steps.
    pub trace: u64,
    /// Bytes of MLIR.
    pub source: u64,
    /// Brackets open at once in the source.
    pub nesting: usize,
    /// Entries of a pipeline.
    pub passes: usize,
    /// Bytes of one input.
    pub tensor: u64,
    /// False only under the flag that says that it is unsafe.
    pub sandboxed: bool,
}

impl Limits {
    /// A little more than a request may ask for.
    pub const THREADS: u64 = lowerdeck_api::RunRequest::MAX_THREADS as u64 + 16;

    /// For a program that takes no request.
    pub fn of_a_tool(time: Duration, memory: u64, output: u64, sandboxed: bool) -> Self {
        Self {
            time,
            memory,
            output,
            sandboxed,
            trace: 0,
            source: 0,
            nesting: 0,
            passes: 0,
            tensor: 0,
        }
    }

    /// How long the repeats of one run may keep the cores to themselves.
    pub fn timing(&self) -> Duration {
        self.time / 5
    }
}

/// `4096 MiB`
pub fn mebibytes(bytes: u64) -> String {
    format!("{} MiB", bytes >> 20)
}
