//! What a job needs of a machine, and what a machine has.

use crate::protocol::Message;
use lowerdeck_api::{Device, Request, RunRequest};
use lowerdeck_runtime::Program;
use serde::{Deserialize, Serialize};

/// By default, any worker will do.
#[derive(Clone, Default)]
pub struct Need {
    pub card: bool,
    /// The name of a toolchain.
    pub tool: Option<String>,
}

impl Need {
    /// To run a program.
    pub fn of(program: &Program, run: &RunRequest) -> Self {
        Self { card: program.device_for(run) == Device::Gpu, tool: None }
    }

    /// To compile a request, or to answer a question about it.
    pub fn for_request(request: &Request) -> Self {
        Self { card: false, tool: lowerdeck_compiler::toolchain_of(request) }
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
