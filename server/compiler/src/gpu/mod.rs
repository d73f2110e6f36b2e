//! The steps after NVVM: the device's LLVM IR, and PTX.

mod arch;
mod modules;

pub use arch::{Arch, TRIPLE};
pub use modules::{children, kernel_named_by, merge};

use crate::{
    Outcome,
    codegen::{self, Timed},
    ir::Op,
    llvm::{Cpu, LlvmModule, Machine},
    lowering::Lowering,
    session::stopped_by_until,
    words,
};
use itertools::Itertools;
use lowerdeck_api::{Diagnostic, Request, StepKind};
use lowerdeck_runtime::{Program, gpu::DeviceProgram};
use std::sync::OnceLock;

/// How the names of libdevice's functions begin.
pub const LIBDEVICE_PREFIX: &str = "__nv_";

static LIBDEVICE: OnceLock<Vec<u8>> = OnceLock::new();

/// Gives this process the bitcode of NVIDIA's math library, which a job could not read itself.
pub fn set_libdevice(bitcode: Vec<u8>) {
    LIBDEVICE.get_or_init(|| bitcode);
}

pub fn link_libdevice(module: &mut LlvmModule<'_>) -> Result<(), String> {
    module.keep_own_names();
    module.link_libdevice(LIBDEVICE.get().map(Vec::as_slice))?;
    module.hide_all_but_kernels();
    Ok(())
}

/// For a program with `gpu.module`s. The trace follows the kernels, and the host's code is compiled
/// with no steps of its own.
pub fn generate(lowering: &mut Lowering<'_, '_>, cpu: &Cpu) -> Result<Outcome, String> {
    if children(lowering.root(), "gpu.module").into_iter().any(modules::is_foreign) {
        return Ok(Err(vec![Diagnostic::error("Only kernels for NVIDIA's GPUs can be run.")]));
    }
    let copy = lowering.root().copy_module();
    let root = Op::of_module(&copy);
    let Lowering { request, reporter, .. } = lowering;
    let kernels = merge(root).ok_or("The program's kernels are not in one module.")?;
    let (arch, level) = (Arch::of(kernels, request)?, request.opt_level.unwrap_or(2));
    let machine = Machine::for_gpu(&arch, level)?;

    let step = Timed::start("translate-to-llvm-ir", "Translate the kernels to LLVM IR", reporter);
    let mut module = codegen::translate(kernels, &machine, request)?;
    step.finish_with_ir(&module, module.text(), reporter);

    let summary = format!("Link what the kernels need of libdevice, and optimize at -O{level}");
    let step = Timed::start("optimize-llvm-ir", &summary, reporter);
    link_libdevice(&mut module)?;
    module.optimize()?;
    step.finish_with_ir(&module, module.text(), reporter);
    if request.until == Some(StepKind::LlvmIr) {
        return Ok(Err(stopped_by_until()));
    }

    let summary = format!("Choose PTX instructions for {}", arch.name);
    let step = Timed::start("emit-ptx", &summary, reporter);
    let ptx = module.assembly()?;
    if let Some(warning) = undefined_functions(&ptx) {
        reporter.report(warning);
    }
    step.finish_with_code(StepKind::Ptx, ptx.clone(), reporter);

    reporter.begin("compiling the host's code");
    let simulation = simulate(kernels, cpu, request, |_| Ok(())).map(|object| vec![object.into()]);
    modules::embed(kernels, &ptx, &arch);
    // Its time is not what a run reports, so it gets little of the compiler's.
    let host = Machine::new(cpu, level.min(1))?;
    let mut module = codegen::translate(root, &host, request)?;
    module.optimize_for_host()?;
    let program = codegen::program(&lowering.signatures, &module, cpu);
    let device = Some(DeviceProgram { arch: arch.name, ptx: vec![ptx], simulation });
    Ok(Ok(Program { object: module.object()?, device, ..program }))
}

/// For a program whose pipeline made the PTX itself: a step for each binary.
pub fn unpack(lowering: &mut Lowering<'_, '_>, cpu: &Cpu) -> Option<DeviceProgram> {
    let (names, ptx): (Vec<_>, Vec<_>) = modules::embedded(lowering.root()).into_iter().unzip();
    let arch = ptx.first()?.split_once("\n.target ")?.1.split([',', '\n']).next()?.to_owned();
    let Lowering { request, reporter, before_binaries, .. } = lowering;
    for (name, text) in names.iter().zip(&ptx).filter(|_| request.until != Some(StepKind::Asm)) {
        let summary = format!("The PTX that `@{name}` holds");
        let step = Timed::start("unpack-ptx", &summary, reporter);
        step.finish_with_code(StepKind::Ptx, text.clone(), reporter);
    }
    let modules = before_binaries.as_ref().map(|it| children(Op::of_module(it), "gpu.module"));
    let simulation = names.iter().map(|name| {
        let module = modules.iter().flatten().find(|it| it.symbol().as_ref() == Some(name));
        let module = module.ok_or(
            "A `gpu.binary` cannot be simulated. Start from a text that has its `gpu.module`.",
        )?;
        simulate(*module, cpu, request, |_| Ok(())).map(Into::into)
    });
    Some(DeviceProgram { arch, simulation: simulation.try_collect(), ptx })
}

/// Takes the kernels out of a module, if it has any, for the simulator alone.
pub fn simulate_only(
    root: Op,
    cpu: &Cpu,
    finish: impl FnOnce(&mut LlvmModule<'_>) -> Result<(), String>,
) -> Result<Option<DeviceProgram>, String> {
    let Some(kernels) = merge(root) else { return Ok(None) };
    let simulation = Ok(vec![simulate(kernels, cpu, &Request::default(), finish)?.into()]);
    // The simulator knows a module by this text, and never reads it.
    let (arch, ptx) = (Arch::default(), "// simulated");
    modules::embed(kernels, ptx, &arch);
    Ok(Some(DeviceProgram { arch: arch.name, ptx: vec![ptx.into()], simulation }))
}

/// An object with a module's kernels for the CPU. `finish` has the last word on their code.
fn simulate(
    kernels: Op,
    cpu: &Cpu,
    request: &Request,
    finish: impl FnOnce(&mut LlvmModule<'_>) -> Result<(), String>,
) -> Result<Vec<u8>, String> {
    // Checking each access takes most of a simulation's time, whatever the code is like.
    let machine = Machine::new(cpu, 0)?;
    let mut module = codegen::translate(kernels, &machine, request)?;
    module.prepare_simulation()?;
    finish(&mut module)?;
    module.object()
}

/// The driver defines these.
const SYSTEM_CALLS: [&str; 4] = ["vprintf", "malloc", "free", "__assertfail"];

fn undefined_functions(ptx: &str) -> Option<Diagnostic> {
    let declared = ptx.lines().filter(|line| line.starts_with(".extern .func"));
    let names = declared.filter_map(|line| line.trim_end_matches("()").split_whitespace().last());
    let names = names.filter(|name| !SYSTEM_CALLS.contains(name)).collect_vec();
    let advice = match names.first()?.starts_with(LIBDEVICE_PREFIX) && LIBDEVICE.get().is_none() {
        true => {
            "which NVIDIA's libdevice defines. Install it with scripts/setup, or with \
             conda-forge's `cuda-nvvm-tools` and CUDA_HOME"
        }
        false => "which nothing on the device defines",
    };
    let names = words::list(names.iter().take(8).map(|name| format!("`{name}`")), "and");
    Some(Diagnostic::warning(format!("A card cannot load this PTX: it calls {names}, {advice}.")))
}
