//! Kernels compiled for the CPU, in the form that the simulated GPU runs.

use super::modules;
use crate::{backend::translate, report::Reporter};
use lowerdeck_api::{Diagnostic, Position, Request};
use lowerdeck_llvm::{Arch, Cpu, LlvmModule, Machine};
use lowerdeck_mlir::{Builder, Mapping, Op};
use lowerdeck_passes::checks::marks;
use lowerdeck_runtime::gpu::DeviceProgram;
use std::collections::HashMap;

/// Takes the kernels out of a module, if it has any, for the simulator alone. Each op has its place
/// as its line.
pub fn simulate_only(
    root: Op,
    cpu: &Cpu,
    places: Vec<Option<Position>>,
    finish: impl FnOnce(&mut LlvmModule<'_>) -> Result<(), Diagnostic>,
) -> Result<Option<DeviceProgram>, Diagnostic> {
    let Some(kernels) = modules::merge(root) else { return Ok(None) };
    let simulation = Ok(vec![compile(kernels, cpu, &Request::default(), finish)?.into()]);
    // The simulator knows a module by this text, and never reads it.
    let (arch, ptx) = (Arch::default(), "// simulated");
    modules::embed(kernels, ptx, &arch);
    Ok(Some(DeviceProgram { arch: arch.name, ptx: vec![ptx.into()], simulation, places }))
}

/// An object with a module's kernels for the CPU. It adds the places that it names to `places`.
pub fn simulate(
    kernels: Op,
    cpu: &Cpu,
    request: &Request,
    reporter: &Reporter<'_>,
    places: &mut Vec<Option<Position>>,
) -> Result<Vec<u8>, Diagnostic> {
    let module = lowerdeck_mlir::Module::parse("module {}", "kernels", None).expect("it parses");
    let (root, mut known) = (module.root(), HashMap::new());
    Builder::at_end(root.body(), root.location()).copy(kernels, &mut Mapping::default());
    marks::number_lines(root, |at| {
        let offset = reporter.offset_of(at)?;
        Some(*known.entry(offset).or_insert_with(|| {
            places.push(Some(reporter.source.position(offset)));
            places.len() as u32 - 1
        }))
    });
    marks::keep_lines(root);
    compile(root.body().ops()[0], cpu, request, |module| {
        module.strip_debug_lines();
        Ok(())
    })
}

/// `finish` has the last word on the code.
fn compile(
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
