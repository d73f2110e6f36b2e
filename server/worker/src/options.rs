//! How a pool or a worker is set up.

use crate::{limits::Limits, toolchains::Toolchains};

#[derive(Clone, Copy)]
pub struct PoolOptions {
    pub limits: Limits,
    /// How many jobs run at once on this machine, and how many more may wait.
    pub workers: usize,
    pub queue: usize,
    pub cache_bytes: u64,
    /// Worth its time only if many jobs follow.
    pub warm_up: bool,
    /// Those of this machine.
    pub toolchains: &'static Toolchains,
}
