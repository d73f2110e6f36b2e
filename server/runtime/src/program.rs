//! What the compiler hands to the runtime.

use crate::{
    checks::Checks,
    flops::Flops,
    gpu::DeviceProgram,
    layout::{Layout, LayoutMap},
};
use lowerdeck_api::{Device, Diagnostic, Kind, Position, RunRequest, ValueType};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A function that an object may export, to be called once before its entry.
pub const CONSTRUCTORS: &str = "lowerdeck.constructors";
/// Likewise, once after it.
pub const DESTRUCTORS: &str = "lowerdeck.destructors";

/// A kernel's error begins with one of these if its inputs' shapes are the cause.
pub const BAD_SHAPES: &str = "incompatible shapes";
pub const BAD_RANK: &str = "invalid rank";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    /// A relocatable ELF file.
    #[serde(with = "serde_bytes")]
    pub object: Vec<u8>,
    pub callables: Vec<Callable>,
    /// The function to call if the request names none.
    pub entry: Option<String>,
    /// Where in the source the check with each message is, if there is one such place.
    pub assertions: BTreeMap<String, Option<Position>>,
    pub checks: Checks,
    /// LLVM's name and features for the CPU, which decide how vectors are passed.
    pub cpu: String,
    pub features: String,
    /// Why this machine cannot run the code, if it cannot.
    pub obstacle: Option<String>,
    /// Something defines each function that it calls.
    pub links: bool,
    /// Present if it launches kernels.
    pub device: Option<DeviceProgram>,
    /// Absent if they cannot be counted from the source.
    pub flops: Option<Flops>,
}

/// A function of the source, as it is after lowering.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Callable {
    pub name: String,
    /// Its name in the object, which a pass may have changed.
    pub symbol: String,
    pub inputs: Vec<Slot>,
    pub outputs: Vec<Slot>,
    /// How many of `inputs` the source had. Any more are results that a pass made into parameters.
    pub given_inputs: usize,
    /// The object also exports the function's `_mlir_ciface_` wrapper.
    pub has_c_interface: bool,
    /// Absent if the object does not export the function.
    pub llvm: Option<LlvmFunction>,
}

/// What a caller must know of a function in LLVM IR.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LlvmFunction {
    /// Its type as LLVM prints it: `float (ptr, i64)`.
    pub text: String,
    /// LLVM's number for its calling convention.
    pub convention: u32,
    /// For each parameter, the names of those of its attributes that change how it is passed.
    pub attributes: Vec<Vec<String>>,
}

/// A parameter or a result.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Slot {
    /// The type in the source.
    pub text: String,
    /// Absent for a type that cannot be passed.
    pub value: Option<ValueType>,
    /// For a ranked memref, as the lowered code has it.
    pub layout: Option<Layout>,
    /// If the lowered code has it in another shape than `value`'s.
    pub map: Option<LayoutMap>,
    /// The width of an integer that does not fill `value`'s element type, such as an `i4`.
    pub bits: Option<u32>,
    /// For a result, its place among the source's, even if a pass has made a parameter of it.
    pub number: usize,
    /// The source took a tensor, so what the code leaves in its buffer means nothing.
    pub was_tensor: bool,
}

impl Program {
    pub fn is_twin(&self) -> bool {
        matches!(self.checks, Checks::Inside(_))
    }

    /// What a run of it takes.
    pub fn device_for(&self, run: &RunRequest) -> Device {
        match self.device {
            None => Device::Cpu,
            Some(_) if run.simulate => Device::SimulatedGpu,
            Some(_) => Device::Gpu,
        }
    }

    pub fn callable(&self, requested: Option<&str>) -> Result<&Callable, Diagnostic> {
        let names = || {
            itertools::join(self.callables.iter().take(20).map(|c| format!("`{}`", c.name)), ", ")
        };
        let name = requested.or(self.entry.as_deref()).map(|name| name.trim_start_matches('@'));
        let found = self.callables.iter().find(|callable| Some(&*callable.name) == name);
        let message = || match name {
            _ if self.callables.is_empty() => "The module has no function to run.".into(),
            Some(name) => {
                format!("There is no function `{name}` to run. The module has {}.", names())
            }
            None => format!("Set `entry` to the function to run: one of {}.", names()),
        };
        let error = || Diagnostic::error(Kind::BadEntry, message());
        found.ok_or_else(|| error().with_facts(|it| it.symbol = name.map(String::from)))
    }

    /// The error for a failed check, at its place in the source.
    pub fn failed_check(&self, message: &str) -> Diagnostic {
        let place = self.assertions.get(message).copied().flatten();
        Diagnostic::error(Kind::AssertionFailed, format!("The run failed: {message}")).at(place)
    }
}
