//! What a job needs of a machine, and what a machine has.

use crate::protocol::Message;
use lowerdeck_api::{Device, RunRequest};
use lowerdeck_runtime::Program;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    AnyWorker,
    Card,
}

impl Need {
    pub fn of(program: &Program, run: &RunRequest) -> Self {
        if program.device_for(run) == Device::Gpu { Self::Card } else { Self::AnyWorker }
    }
}

/// What the pool must know of the machine that has its job.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Host {
    pub processor: Processor,
    pub cores: u32,
    pub has_card: bool,
}

/// A hash of a CPU's name and features. Code that was made for one may not run on another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Processor(pub u64);

impl Message for Host {}

impl Host {
    pub fn meets(&self, need: Need) -> bool {
        need == Need::AnyWorker || self.has_card
    }
}
