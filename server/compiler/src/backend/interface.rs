//! What the rest of the compiler asks of a back end.

use crate::{
    Outcome, Stop,
    census::Census,
    report::Reporter,
    rule::{Room, Rule},
    signatures::Signatures,
    task::Task,
};
use lowerdeck_api::{Diagnostic, Position, Request, Target};
use lowerdeck_llvm::{Cpu, LlvmError, LlvmModule, Machine};
use lowerdeck_mlir::{Module, Op};
use lowerdeck_runtime::{Flops, gpu::DeviceProgram};
use std::collections::BTreeMap;

/// A module in the LLVM dialect, and what was learnt on its way there.
pub struct Lowered {
    pub module: Module,
    pub signatures: Signatures,
    /// Where the `cf.assert` with each message came from, if from one place.
    pub assertions: BTreeMap<String, Option<Position>>,
    /// The module as it was before a pass turned its `gpu.module`s into binaries.
    pub before_binaries: Option<Module>,
    pub flops: Option<Flops>,
}

/// The part of a module that the steps after MLIR show, and LLVM's code generator for it.
pub struct Subject {
    pub op: Op,
    pub machine: Machine,
}

pub trait Backend {
    fn target(&self) -> Target;

    /// Its rules for the planner.
    fn rules(&self, room: Room) -> &'static [Rule];

    /// What the `$name`s of its passes' options stand for. `source` is the census before any pass.
    fn values(&self, request: &Request, cpu: &Cpu, source: &Census) -> Vec<(&'static str, String)>;

    /// For a program that was planned for it, and has come out with nothing for it.
    fn warn_if_unused(&self, _lowered: &Census) -> Option<Diagnostic> {
        None
    }

    /// Whether a lowered module has code for it.
    fn takes(&self, root: Op) -> bool;

    fn subject(&self, root: Op, task: &Task) -> Result<Subject, Stop>;

    /// What its steps of translating and of optimizing do.
    fn summaries(&self) -> [&'static str; 2];

    /// Why LLVM could not go on from this LLVM IR: a warning for the trace, and how that ends.
    fn obstacle(&self, _llvm_ir: &str, _task: &Task) -> Option<(Diagnostic, Stop)> {
        None
    }

    fn optimize(&self, module: &mut LlvmModule<'_>, task: &Task) -> Result<(), LlvmError>;

    /// Sends the step with the device's own code, and gives all that a run needs.
    fn emit(
        &self,
        module: LlvmModule<'_>,
        subject: &Subject,
        lowered: &Lowered,
        task: &Task,
        reporter: &mut Reporter<'_>,
    ) -> Outcome;

    /// Sends a step for each piece of its code that a pass has already made, if there are any.
    fn unpack(&self, _: &Lowered, _: &Task, _: &mut Reporter<'_>) -> Option<DeviceProgram> {
        None
    }
}
