//! Kernels compiled for the CPU, in the form that the simulated GPU runs.

use super::modules;
use crate::backend::translate;
use lowerdeck_api::{Diagnostic, Request};
use lowerdeck_llvm::{Arch, Cpu, LlvmModule, Machine};
use lowerdeck_mlir::Op;
use lowerdeck_runtime::gpu::DeviceProgram;

/// Takes the kernels out of a module, if it has any, for the simulator alone.
pub fn simulate_only(
    root: Op,
    cpu: &Cpu,
    finish: impl FnOnce(&mut LlvmModule<'_>) -> Result<(), Diagnostic>,
) -> Result<Option<DeviceProgram>, Diagnostic> {
    let Some(kernels) = modules::merge(root) else { return Ok(None) };
    let simulation = Ok(vec![simulate(kernels, cpu, &Request::default(), finish)?.into()]);
    // The simulator knows a module by this text, and never reads it.
    let (arch, ptx) = (Arch::default(), "// simulated");
    modules::embed(kernels, ptx, &arch);
    Ok(Some(DeviceProgram { arch: arch.name, ptx: vec![ptx.into()], simulation }))
}

/// An object with a module's kernels for the CPU. `finish` has the last word on their code.
pub fn simulate(
    kernels: Op,
    cpu: &Cpu,
    request: &Request,
    finish: impl FnOnce(&mut LlvmModule<'_>) -> Result<(), Diagnostic>,
) -> Result<Vec<u8>, Diagnostic> {
    // Checking each access takes most of a simulation's time, whatever the code is like.
    let machine = Machine::new(cpu, 0)?;
    let mut module = translate(kernels, &machine, request)?;
    module.prepare_simulation()?;
    finish(&mut module)?;
    Ok(module.object()?)
}
